// Package cost adds up what a history used and cost.
package cost

import (
	"cmp"
	"maps"
	"slices"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/pricing"
)

// A Query says how to split the cost.
type Query struct {
	By Grouping
	// Zone is the one whose midnights end the days.
	Zone *time.Location
	// Pull, if it has a number, keeps only the work on that pull request.
	Pull Pull
}

// Report returns the rows and totals, without what depends on the period.
func Report(h history.History, prices *pricing.Table, q Query) *chroniclev1.GetCostResponse {
	total, rows, unpriced := newTally(), map[string]*tally{}, map[string]bool{}
	row := func(l label) *tally {
		if rows[l.folded()] == nil {
			rows[l.folded()] = newTally()
			rows[l.folded()].row.Key = l.key
		}
		t := rows[l.folded()]
		t.row.Title = cmp.Or(t.row.GetTitle(), l.title)
		return t
	}
	for _, work := range h.Work() {
		pulls := make([]*chroniclev1.Ref, len(work.Steps))
		if q.By == ByPull || q.Pull.Number != "" {
			pulls = pullsOf(work)
		}
		for i, step := range work.Steps {
			if !q.Pull.admits(pulls[i]) {
				continue
			}
			charges := prices.Bill(step.Session, step.Turn).Charges
			total.add(step, charges)
			if q.By != ByModel || len(charges) == 0 {
				row(q.label(work, step, pulls[i])).add(step, charges)
			}
			for j, charge := range charges {
				if q.By == ByModel {
					row(label{key: prices.Name(charge.Call.GetModel())}).add(step, charges[j:j+1])
				}
				if charge.Unpriced {
					unpriced[cmp.Or(prices.Name(charge.Call.GetModel()), "unknown")] = true
				}
			}
		}
	}
	return &chroniclev1.GetCostResponse{
		Rows: sorted(rows, q.By), Total: total.row.GetUsage(), TotalCost: total.row.GetCost(), By: string(q.By),
		UnpricedModels: slices.Sorted(maps.Keys(unpriced)), PriceDate: prices.Date(),
	}
}

func sorted(tallies map[string]*tally, by Grouping) []*chroniclev1.CostRow {
	var rows []*chroniclev1.CostRow
	for _, t := range tallies {
		rows = append(rows, t.row)
	}
	slices.SortFunc(rows, func(a, b *chroniclev1.CostRow) int {
		if by == ByDay {
			return cmp.Compare(a.GetKey(), b.GetKey())
		}
		return cmp.Or(cmp.Compare(b.GetCost().GetDollars(), a.GetCost().GetDollars()),
			cmp.Compare(b.GetUsage().GetInputTokens(), a.GetUsage().GetInputTokens()), cmp.Compare(a.GetKey(), b.GetKey()))
	})
	return rows
}

// Compare adds to a report the figures of the period before, if that has any turns.
func Compare(report, previous *chroniclev1.GetCostResponse) {
	if previous.GetTotalCost().GetTurnCount() == 0 {
		return
	}
	report.PreviousCost = previous.GetTotalCost()
	if by := Grouping(report.GetBy()); by != ByModel && by != ByRepository && by != ByAgent {
		return // days, branches and sessions seldom come back
	}
	before := map[string]float64{}
	for _, row := range previous.GetRows() {
		before[label{key: row.GetKey()}.folded()] = row.GetCost().GetDollars()
	}
	for _, row := range report.GetRows() {
		row.PreviousDollars = new(before[label{key: row.GetKey()}.folded()])
	}
}

// Limit keeps a report's latest days, or its most costly rows.
func Limit(report *chroniclev1.GetCostResponse, most int) {
	omitted := max(0, len(report.GetRows())-most)
	report.OmittedRows = int32(omitted)
	if Grouping(report.GetBy()) == ByDay {
		report.Rows = report.GetRows()[omitted:]
	} else {
		report.Rows = report.GetRows()[:len(report.GetRows())-omitted]
	}
}
