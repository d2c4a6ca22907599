//go:build !amd64 && !arm64

package bert

func multiplyVectorised(_, _, _ []float32, _, _, _ int) bool { return false }
