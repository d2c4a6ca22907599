package savings

import (
	"cmp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// shares is the cost split one way, by the name of each part.
type shares map[string]float64

// largest returns the costliest part.
func (parts shares) largest() *chroniclev1.CostDriver {
	top := &chroniclev1.CostDriver{}
	for name, dollars := range parts {
		if dollars > top.GetDollars() || dollars == top.GetDollars() && name < top.GetName() {
			top.Name, top.Dollars = name, dollars
		}
	}
	return top
}

// drivers names the costliest model, kind of token, repository and session, and the subagents, where they weigh.
func drivers(l *ledger, byModel *chroniclev1.GetCostResponse) []*chroniclev1.CostDriver {
	const leastShare = 0.1
	models, kinds, repositories, subagents := shares{}, shares{}, shares{}, shares{}
	for _, row := range byModel.GetRows() {
		models["Model "+cmp.Or(row.GetKey(), "unknown")] = row.GetCost().GetDollars()
	}
	for _, s := range l.sessions {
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
			kinds["Input that was not in the cache"] += float64(c.Fresh)*c.rates.Input + c.rates.OfWrites(c.Tokens)
			kinds["Output"] += float64(c.Output) * c.rates.Output
		}
	}
	all := []*chroniclev1.CostDriver{models.largest(), kinds.largest(), subagents.largest()}
	// The only repository or session is no news.
	if len(repositories) > 1 {
		all = append(all, repositories.largest())
	}
	if len(l.sessions) > 1 {
		s := slices.MaxFunc(l.sessions, func(a, b *session) int { return cmp.Compare(a.dollars, b.dollars) })
		all = append(all, &chroniclev1.CostDriver{Name: "Session " + prose.Quote(cmp.Or(s.GetTitle(), "untitled")), Dollars: s.dollars, SessionId: s.GetId()})
	}

	total := byModel.GetTotalCost().GetDollars()
	all = slices.DeleteFunc(all, func(d *chroniclev1.CostDriver) bool { return d.GetDollars() <= leastShare*total })
	for _, driver := range all {
		driver.Share = min(1, driver.GetDollars()/total)
	}
	slices.SortStableFunc(all, func(a, b *chroniclev1.CostDriver) int { return cmp.Compare(b.GetDollars(), a.GetDollars()) })
	return all
}
