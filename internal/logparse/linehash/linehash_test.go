package linehash

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFormattingDoesNotChangeALine(t *testing.T) {
	line := Of(`send("late", order.total < limit)`)
	assert.Equal(t, line, Of("\ufeff\t send( 'late', order.total<limit );\r\n"))
	assert.NotEqual(t, line, Of(`send("late", order.total <= limit)`))
}

func TestWeights(t *testing.T) {
	for line, want := range map[string]int{"": 0, "\t})": 0, "return nil": Short, "defer rows.Close()": Medium, "total := sum(order.Lines, halfEven)": Long, "// 返金は偶数丸めにする": Long} {
		assert.Equal(t, want, Weight(Of(line)), line)
	}
}

func TestChangedLeavesOutWhatStayed(t *testing.T) {
	removed, added := Changed(All("one\ntwo\ntwo\n"), All("two\nthree\none\none\n"))
	assert.Equal(t, [][]uint64{All("two"), All("three\none")}, [][]uint64{removed, added})
}
