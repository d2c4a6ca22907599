package store

import (
	"context"
	"time"

	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/internal/pricing"
)

// Totals adds up many owners' usage inside the engine, from the lines that were written with each
// counted row. It reads no turn.
type Totals interface {
	// Sums returns the sum of the lines of each owner, week, agent and kind, in any order. Sizes are
	// merged as far as the thresholds, which are in order, allow: a sum's is one more than the highest
	// threshold that its lines are above, or zero.
	Sums(ctx context.Context, q SumQuery, thresholds []int64) ([]Sum, error)

	// SumsFingerprint changes when any of the turns behind Sums does.
	SumsFingerprint(ctx context.Context, q SumQuery) (uint64, error)
}

// A SumQuery selects the counted turns of some owners, each listed once, from Since and before Until.
type SumQuery struct {
	Owners       []string
	Since, Until time.Time
}

// A Sum is what one owner used of one kind of call in one week.
type Sum struct {
	Owner, Agent string
	// Week is its start, in Unix milliseconds.
	Week int64
	pricing.Line
}

// Meter returns the lines that a row adds to totals, and the week that they count in.
func (r *Row) Meter() (lines []pricing.Line, week int64) {
	if !r.Counted() {
		return nil, 0
	}
	return pricing.Meter(r.Agent, r.Turn), period.WeekOf(time.UnixMilli(r.Time)).UnixMilli()
}
