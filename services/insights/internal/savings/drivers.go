package savings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// drivers names the largest model, kind of token, repository and session, and the subagents if they weigh.
func drivers(l *ledger, byModel *chroniclev1.GetCostResponse) []*chroniclev1.CostDriver {
	const leastShare = 0.1
	total := byModel.GetTotalCost().GetDollars()
	models, kinds, repositories, sessions, subagents := map[string]float64{}, map[string]float64{}, map[string]float64{}, map[string]float64{}, map[string]float64{}
	for _, row := range byModel.GetRows() {
		models["Model "+cmp.Or(row.GetKey(), "unknown")] = row.GetCost().GetDollars()
	}
	for _, s := range l.sessions {
		sessions[fmt.Sprintf("Session %s %s", prose.ShortID(s.GetId()), prose.Quote(s.GetTitle()))] += s.dollars
		for _, t := range s.turns {
			repositories["Work in "+cmp.Or(strings.ToLower(t.GetRepository()), "no repository")] += t.bill.Dollars()
			for _, charge := range t.bill.Charges {
				if charge.Call.GetBySubagent() {
					subagents["Subagents"] += charge.Dollars
				}
			}
		}
		for _, c := range s.calls {
			kinds["Context read again from the cache"] += float64(c.Cached) * c.rates.Cached
			kinds["Input that was not in the cache"] += float64(c.Fresh)*c.rates.Input + float64(c.CacheWrite)*c.rates.CacheWrite
			kinds["Output"] += float64(c.Output) * c.rates.Output
		}
	}
	// The only repository or session is no news.
	for _, parts := range []map[string]float64{repositories, sessions} {
		if len(parts) == 1 {
			clear(parts)
		}
	}

	var all []*chroniclev1.CostDriver
	for _, parts := range []map[string]float64{models, kinds, repositories, sessions, subagents} {
		top := &chroniclev1.CostDriver{}
		for name, dollars := range parts {
			if dollars > top.GetDollars() || dollars == top.GetDollars() && name < top.GetName() {
				top.Name, top.Dollars = name, dollars
			}
		}
		if top.GetDollars() > leastShare*total {
			top.Share = min(1, top.GetDollars()/total)
			all = append(all, top)
		}
	}
	slices.SortStableFunc(all, func(a, b *chroniclev1.CostDriver) int { return cmp.Compare(b.GetDollars(), a.GetDollars()) })
	return all
}
