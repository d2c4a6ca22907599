package savings

import (
	"testing"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestRepeatedReads(t *testing.T) {
	reads := func(between func(s *builder, i int64)) history.History {
		s := historytest.New("a")
		for i := range int64(6) {
			between(warm(s, 50_000).Read("big.go", 8_000), i)
		}
		return historytest.Of(s)
	}
	// Five needless copies of 2k tokens, each written once and then read by 4, 3, 2, 1 and 0 calls.
	saves(t, repeatedReads, reads(func(*builder, int64) {}), 2_000*(5*3.75+10*0.30), estimate, "5 of them of `big.go`")
	silent(t, repeatedReads, reads(func(s *builder, _ int64) { s.Edit("big.go") }), "the file had changed")
	silent(t, repeatedReads, reads(func(s *builder, i int64) { s.Last().ToolCalls[0].OutputSize += i }), "other parts were read")
}
