package totals

import (
	"cmp"
	"maps"
	"math"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/usage"
)

func newRow(key string) *chroniclev1.TeamRow {
	return &chroniclev1.TeamRow{Key: key, Usage: &chroniclev1.Usage{}, Cost: &chroniclev1.Cost{}}
}

// rowIn returns the row with a key, which it adds if need be.
func rowIn(rows map[string]*chroniclev1.TeamRow, key string) *chroniclev1.TeamRow {
	if rows[key] == nil {
		rows[key] = newRow(key)
	}
	return rows[key]
}

func addRow(sum, row *chroniclev1.TeamRow) {
	usage.Add(sum.GetUsage(), row.GetUsage())
	sum.TurnsWithoutUsage += row.GetTurnsWithoutUsage()
	sum.Cost.TurnCount += row.GetCost().GetTurnCount()
	sum.Cost.Dollars += row.GetCost().GetDollars()
	sum.Cost.EstimatedDollars += row.GetCost().GetEstimatedDollars()
	sum.Cost.UnpricedCalls += row.GetCost().GetUnpricedCalls()
	sum.Cost.Partial = sum.GetCost().GetPartial() || row.GetCost().GetPartial()
}

// stepsFor returns the number of steps in which the total of so many people is shared out among rows.
func stepsFor(people int) int {
	if people >= 100 {
		return 100
	}
	return 20
}

// roundRows replaces every figure of some rows with a whole number of steps of the total's. Exact
// rows could be subtracted from the total, or from those of another split, down to one person.
func roundRows(byKey map[string]*chroniclev1.TeamRow, total *chroniclev1.TeamRow, steps int) []*chroniclev1.TeamRow {
	type row = *chroniclev1.TeamRow
	rows := slices.SortedFunc(maps.Values(byKey), func(a, b row) int { return cmp.Compare(a.GetKey(), b.GetKey()) })
	if len(rows) == 0 {
		return nil
	}
	roundColumn(rows, total, steps, func(r row) *int64 { return r.Usage.InputTokens })
	roundColumn(rows, total, steps, func(r row) *int64 { return r.Usage.OutputTokens })
	roundColumn(rows, total, steps, func(r row) *int64 { return r.Usage.CacheReadTokens })
	roundColumn(rows, total, steps, func(r row) *int64 { return r.Usage.CacheWriteTokens })
	roundColumn(rows, total, steps, func(r row) *int64 { return r.Usage.NanoAiu })
	roundColumn(rows, total, steps, func(r row) *float64 { return r.Usage.PremiumRequests })
	roundColumn(rows, total, steps, func(r row) *float64 { return &r.Cost.Dollars })
	roundColumn(rows, total, steps, func(r row) *float64 { return &r.Cost.EstimatedDollars })
	roundColumn(rows, total, steps, func(r row) *int32 { return &r.Cost.UnpricedCalls })
	roundColumn(rows, total, steps, func(r row) *int32 { return &r.Cost.TurnCount })
	roundColumn(rows, total, steps, func(r row) *int32 { return &r.TurnsWithoutUsage })
	for _, r := range rows { // each of these is a part of another figure, which may have been rounded the other way
		r.Cost.EstimatedDollars = min(r.GetCost().GetEstimatedDollars(), r.GetCost().GetDollars())
		r.TurnsWithoutUsage = min(r.GetTurnsWithoutUsage(), r.GetCost().GetTurnCount())
	}
	return rows
}

// roundColumn rounds one figure of each row that has it. The steps that rounding down leaves over
// go to the rows that lost most, so rows that added up to the total still do.
func roundColumn[N int32 | int64 | float64](rows []*chroniclev1.TeamRow, total *chroniclev1.TeamRow, steps int, figureOf func(*chroniclev1.TeamRow) *N) {
	whole := figureOf(total)
	if whole == nil || *whole <= 0 {
		return
	}
	type share struct {
		figure      *N
		steps, lost float64
	}
	var shares []share
	var leftOver float64
	for _, row := range rows {
		if figure := figureOf(row); figure != nil {
			kept, lost := math.Modf(float64(*figure) / float64(*whole) * float64(steps))
			shares, leftOver = append(shares, share{figure, kept, lost}), leftOver+lost
		}
	}
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.lost, a.lost) })
	for i, s := range shares {
		if float64(i) < math.Round(leftOver) {
			s.steps++
		}
		rounded := float64(*whole) * s.steps / float64(steps)
		if _, isFraction := any(whole).(*float64); !isFraction {
			rounded = math.Round(rounded)
		}
		*s.figure = N(rounded)
	}
}
