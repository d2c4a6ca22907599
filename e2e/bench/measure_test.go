// Package bench measures the built program. Every figure that has a target is a ratio of two
// things timed in the same run. docs/performance.md has the results.
package bench

import (
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/e2e/generate"
)

var (
	sessions = flag.Int("sessions", 2000, "the size of the laptop's history")
	peer     = flag.String("peer", "", "a shell command with which another tool imports ~/.copilot, to time beside ours")
	turns    = flag.Int("turns", 1_000_000, "the size of the server's history")
	users    = flag.Int("users", 500, "the number of people who have it")
	soak     = flag.Duration("soak", 10*time.Minute, "how long to keep the server under load")
)

func TestMain(m *testing.M) { os.Exit(cluster.Main(m)) }

func timed(action func()) time.Duration {
	start := time.Now()
	action()
	return time.Since(start)
}

// sample times an action so many times.
func sample(n int, action func(i int)) (times []time.Duration) {
	for i := range n {
		times = append(times, timed(func() { action(i) }))
	}
	return times
}

func percentile(times []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*p/100].Round(10 * time.Microsecond)
}

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }

// A kind of word is the ranks that it starts at.
type kind struct {
	name string
	rank int
}

func (k kind) word(i int) string { return generate.Word(k.rank + i%(30+k.rank/100)) }
