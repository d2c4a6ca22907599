package totals

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/internal/session/usage"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// rest is the key of the row that takes what has no row of its own.
const rest = ""

// activity is a week's sums, by person.
type activity map[uint64][]store.Sum

func byWeek(sums []store.Sum) map[int64]activity {
	weeks := map[int64]activity{}
	for _, sum := range sums {
		if weeks[sum.Week] == nil {
			weeks[sum.Week] = activity{}
		}
		person := hashOf(sum.Owner)
		weeks[sum.Week][person] = append(weeks[sum.Week][person], sum)
	}
	return weeks
}

// draftUsage returns what some people used in a week.
func (m *maker) draftUsage(people []uint64, active activity) *storagev1.Edition {
	draft := &storagev1.Edition{PriceDate: m.Prices.Date()}
	var sums []store.Sum
	names := map[string]string{}
	for _, person := range people {
		if len(active[person]) > 0 {
			draft.People, sums = append(draft.People, contribution(person, active[person])), append(sums, active[person]...)
		}
	}
	model := func(sum store.Sum) string {
		if _, named := names[sum.Model]; !named {
			names[sum.Model] = m.Prices.Name(sum.Model)
		}
		return names[sum.Model]
	}
	agent := func(sum store.Sum) string { return sum.Agent }
	draft.Total = m.split(sums, func(store.Sum) string { return rest }, pricing.Turns)[rest]
	steps := stepsFor(len(draft.GetPeople()))
	draft.Models = roundRows(m.split(sums, model, pricing.ModelTurns), draft.GetTotal(), steps)
	draft.Agents = roundRows(m.split(sums, agent, pricing.Turns), draft.GetTotal(), steps)
	return draft
}

// contribution hashes a person's part. Prices have no bearing on it, and premium requests are
// rounded because an engine may add fractions in any order.
func contribution(person uint64, sums []store.Sum) *storagev1.Contribution {
	var f pricing.Figures
	for _, sum := range sums {
		f.Add(sum.Figures)
	}
	spending := fmt.Sprintf("%.0f %.0f %.0f %.2f", f[pricing.Input], f[pricing.Output], f[pricing.NanoAIU], f[pricing.Premium])
	return &storagev1.Contribution{Person: person, Spending: uint32(hashOf(spending)), Figures: uint32(hashOf(fmt.Sprintf("%.2f", f)))}
}

// split prices sums in exact rows, with the keys that too few people used in the rest. turns is the
// index of the figure that counts a row's turns.
func (m *maker) split(sums []store.Sum, keyOf func(store.Sum) string, turns int) map[string]*chroniclev1.TeamRow {
	users := map[string]map[string]bool{}
	for _, sum := range sums {
		if users[keyOf(sum)] == nil {
			users[keyOf(sum)] = map[string]bool{}
		}
		users[keyOf(sum)][sum.Owner] = true
	}
	// Lines are added up before they are priced, so that rounding keeps no trace of each person's share.
	type cell struct {
		key string
		pricing.Kind
	}
	cells := map[cell]pricing.Figures{}
	for _, sum := range sums {
		c := cell{keyOf(sum), sum.Kind}
		if len(users[c.key]) < m.Minimum {
			c.key = rest
		}
		figures := cells[c]
		figures.Add(sum.Figures)
		cells[c] = figures
	}
	rows := map[string]*chroniclev1.TeamRow{}
	for _, c := range slices.SortedFunc(maps.Keys(cells), func(a, b cell) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.Model, b.Model), cmp.Compare(a.Terms, b.Terms), cmp.Compare(a.Size, b.Size))
	}) {
		row, figures := rowIn(rows, c.key), cells[c]
		charge := m.Prices.Price(pricing.Line{Kind: c.Kind, Figures: figures})
		usage.Add(row.GetUsage(), charge.Usage)
		row.TurnsWithoutUsage += int32(figures[pricing.BlankTurns])
		row.Cost.TurnCount += int32(figures[turns])
		charge.AddTo(row.GetCost(), int32(figures[pricing.Requests]))
	}
	return rows
}
