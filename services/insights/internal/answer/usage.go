package answer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/services/insights/internal/cost"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

func (d *Draft) report(h history.History, prices *pricing.Table, by string) *chroniclev1.GetCostResponse {
	grouping, _ := cost.ParseGrouping(by) // callers name one that exists
	return cost.Report(h, prices, cost.Query{By: grouping, Zone: d.Now.Location()})
}

func isLowerBound(c *chroniclev1.Cost) bool {
	return c.GetPartial() || c.GetUnpricedCalls() > 0 || c.GetSessionsWithoutUsage() > 0
}

func (d *Draft) cost(h history.History, prices *pricing.Table) {
	report := d.report(h, prices, "session")
	total, usage := report.GetTotalCost(), report.GetTotal()
	if total.GetSessionsWithoutUsage() == total.GetSessionCount() {
		d.say("The cost is unknown: no usage was recorded%s.", d.about())
		d.citeAll(h)
		return
	}
	amount := prose.Dollars(total.GetDollars())
	if isLowerBound(total) {
		amount = "at least " + amount
	}
	if total.GetEstimatedDollars() > 0 {
		amount += " (" + prose.Dollars(total.GetEstimatedDollars()) + " of it estimated)"
	}
	d.say("%s spent %s%s, over %s.", d.everyone(), amount, d.about(), prose.Count(len(h), "session"))
	if usage.GetInputTokens()+usage.GetOutputTokens() > 0 {
		d.say("That was %s tokens in and %s out.", prose.Tokens(usage.GetInputTokens()), prose.Tokens(usage.GetOutputTokens()))
	}
	for _, row := range report.GetRows()[:min(cmp.Or(d.Limit, UsualSources), len(report.GetRows()))] {
		if i := slices.IndexFunc(h, func(s *chroniclev1.SessionTurns) bool { return s.GetSession().GetId() == row.GetKey() }); i >= 0 {
			d.say("  %s  %s%s", prose.Dollars(row.GetCost().GetDollars()), title(h[i].GetSession()), d.cite(h[i].GetSession(), h[i].GetTurns()[0]))
		}
	}
}

func (d *Draft) models(h history.History, prices *pricing.Table) {
	rows := slices.DeleteFunc(d.report(h, prices, "model").GetRows(), func(row *chroniclev1.CostRow) bool { return row.GetKey() == "" })
	if len(rows) == 0 {
		d.say("No model was recorded%s.", d.about())
		return
	}
	slices.SortStableFunc(rows, func(a, b *chroniclev1.CostRow) int {
		return cmp.Compare(b.GetCost().GetTurnCount(), a.GetCost().GetTurnCount())
	})
	d.say("%s used %s%s:", d.everyone(), prose.Count(len(rows), "model"), d.about())
	d.list(len(rows), func(i int) string {
		c := rows[i].GetCost()
		line := rows[i].GetKey() + ": " + prose.Count(int(c.GetTurnCount()), "turn")
		if c.GetDollars() > 0 {
			line += ", " + prose.Dollars(c.GetDollars())
		}
		return line
	})
	d.citeAll(h)
}

func (d *Draft) tools(h history.History) {
	const mostNames = 10
	tools, programs, calls := map[string]int{}, map[string]int{}, 0
	for _, s := range h {
		for _, turn := range s.GetTurns() {
			for _, call := range turn.GetToolCalls() {
				calls++
				tools[call.GetName()]++
				if command, ok := shell.Main(call.GetCommand()); ok {
					programs[command.Program]++
				}
			}
		}
	}
	if calls == 0 {
		d.say("No tool was called%s.", d.about())
		return
	}
	ranked := func(counts map[string]int) string {
		names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		for i, name := range names {
			names[i] = fmt.Sprintf("%s (%d)", name, counts[name])
		}
		return some(names, mostNames)
	}
	d.say("There were %s%s.", prose.Count(calls, "tool call"), d.about())
	d.say("  tools: %s", ranked(tools))
	if len(programs) > 0 {
		d.say("  commands: %s", ranked(programs))
	}
	d.citeAll(h)
}
