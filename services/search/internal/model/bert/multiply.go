package bert

// A tile is tileRows rows of lanes numbers, which is what a kernel keeps in registers.
const (
	lanes    = 16
	tileRows = 8
)

// multiply adds a product to a tile: tile[r][l] += Σ a[r*rowStep + k*depthStep] × b[k][l], for k below depth.
func multiply(tile, a, b []float32, depth, rowStep, depthStep int) {
	// The kernels check no bounds.
	_, _, _ = tile[tileRows*lanes-1], a[(tileRows-1)*rowStep+(depth-1)*depthStep], b[depth*lanes-1]
	if !multiplyVectorised(tile, a, b, depth, rowStep, depthStep) {
		multiplyPortably(tile, a, b, depth, rowStep, depthStep)
	}
}

func multiplyPortably(tile, a, b []float32, depth, rowStep, depthStep int) {
	for r := range tileRows {
		for lane := 0; lane < lanes; lane += 4 {
			var s0, s1, s2, s3 float32
			for k := range depth {
				weight, in := a[r*rowStep+k*depthStep], b[k*lanes+lane:][:4]
				s0, s1, s2, s3 = s0+weight*in[0], s1+weight*in[1], s2+weight*in[2], s3+weight*in[3]
			}
			out := tile[r*lanes+lane:][:4]
			out[0], out[1], out[2], out[3] = out[0]+s0, out[1]+s1, out[2]+s2, out[3]+s3
		}
	}
}
