package bert

func multiplyVectorised(tile, a, b []float32, depth, rowStep, depthStep int) bool {
	fourRowsNEON(&tile[0], &a[0], &b[0], depth, rowStep, depthStep)
	fourRowsNEON(&tile[4*lanes], &a[4*rowStep], &b[0], depth, rowStep, depthStep)
	return true
}

//go:noescape
func fourRowsNEON(tile, a, b *float32, depth, rowStep, depthStep int)
