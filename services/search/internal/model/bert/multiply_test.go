package bert

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func checkKernel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := func(n int) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = random.Float32() - 0.5
		}
		return values
	}
	for _, shape := range [][3]int{{1, 1, 1}, {384, 384, 1}, {32, 1, lanes}, {5, lanes, 1}} {
		depth, rowStep, depthStep := shape[0], shape[1], shape[2]
		a, b, got := numbers(tileRows*rowStep+depth*depthStep), numbers(depth*lanes), numbers((tileRows+1)*lanes)
		want, portable := slices.Clone(got), slices.Clone(got)
		for i := range tileRows * lanes {
			for k := range depth {
				want[i] += a[i/lanes*rowStep+k*depthStep] * b[k*lanes+i%lanes]
			}
		}
		multiply(got, a, b, depth, rowStep, depthStep)
		multiplyPortably(portable, a, b, depth, rowStep, depthStep)
		require.InDeltaSlice(t, want, got, 1e-4)
		require.InDeltaSlice(t, want, portable, 1e-4)
	}
}

func TestKernelMatchesTheDefinition(t *testing.T) { checkKernel(t) }
