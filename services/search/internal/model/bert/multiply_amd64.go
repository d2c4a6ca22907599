package bert

import "golang.org/x/sys/cpu"

func multiplyVectorised(tile, a, b []float32, depth, rowStep, depthStep int) bool {
	switch {
	case cpu.X86.HasAVX512F:
		eightRowsAVX512(&tile[0], &a[0], &b[0], depth, rowStep, depthStep)
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		fourRowsAVX2(&tile[0], &a[0], &b[0], depth, rowStep, depthStep)
		fourRowsAVX2(&tile[4*lanes], &a[4*rowStep], &b[0], depth, rowStep, depthStep)
	default:
		return false
	}
	return true
}

//go:noescape
func eightRowsAVX512(tile, a, b *float32, depth, rowStep, depthStep int)

//go:noescape
func fourRowsAVX2(tile, a, b *float32, depth, rowStep, depthStep int)
