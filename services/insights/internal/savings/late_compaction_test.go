package savings

import (
	"testing"

	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestLateCompaction(t *testing.T) {
	long := func(context int64, turns int) *builder {
		s := historytest.New("a")
		for range turns {
			warm(s, context)
		}
		return s
	}
	// Before the second turn: 100k tokens go from 20 calls. The compaction reads 124k from the
	// cache and writes 4k, and the next call caches 24k anew.
	const price = 124_000*0.30 + 4_000*15 + 24_000*(3.75-0.30)
	saves(t, lateCompaction, historytest.Of(long(124_000, 21)), 100_000*20*0.30-price, estimate, "before turn 2", "20 more calls")
	silent(t, lateCompaction, historytest.Of(long(124_000, 7)), "six calls do not pay for it")
	silent(t, lateCompaction, historytest.Of(long(59_000, 100)), "the context is small")

	compacted := long(124_000, 5)
	for range 30 {
		warm(compacted, 30_000)
	}
	silent(t, lateCompaction, historytest.Of(compacted), "it was compacted soon enough")
}
