package apportion

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func itself(n int64) int64 { return n }

func TestAmong(t *testing.T) {
	assert.Equal(t, []int64{25, 0, 75}, Among(100, []int64{1, 0, 3}, itself))
	assert.Equal(t, []int64{3, 3, 4}, Among(10, []int64{0, 0, 0}, itself))
}

func TestPartsAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		total := rapid.Int64Min(0).Draw(t, "total")
		left := total
		for _, part := range Among(total, rapid.SliceOfN(rapid.Int64Min(0), 1, 20).Draw(t, "weights"), itself) {
			assert.GreaterOrEqual(t, part, int64(0))
			left -= part
		}
		assert.Zero(t, left)
	})
}
