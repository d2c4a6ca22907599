package totals

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/internal/usage"
)

// rest is the key of the row that takes what has no row of its own.
const rest = ""

// activity is a week's lines, by person and then by the key of their row.
type activity map[int]map[string][]pricing.Line

func (m *maker) byWeek() map[int64]activity {
	weeks, models := map[int64]activity{}, map[string]string{}
	for _, sum := range m.Sums {
		if _, named := models[sum.Model]; !named {
			models[sum.Model] = m.Prices.Name(sum.Model)
		}
		person, key := m.Census.numbers[hashOf(sum.Owner)], models[sum.Model]
		if m.ByAgent {
			key = sum.Agent
		}
		if weeks[sum.Week] == nil {
			weeks[sum.Week] = activity{}
		}
		if weeks[sum.Week][person] == nil {
			weeks[sum.Week][person] = map[string][]pricing.Line{}
		}
		weeks[sum.Week][person][key] = append(weeks[sum.Week][person][key], sum.Line)
	}
	return weeks
}

// addWeek adds a week to the rows and the total, unless it is withheld.
func (m *maker) addWeek(start time.Time, active activity) *chroniclev1.TeamWeek {
	week := &chroniclev1.TeamWeek{StartTime: timestamppb.New(start)}
	var crowds []crowd
	var people crowd
	var waiting bool
	for _, group := range m.Census.through(m.Group, start) {
		people, waiting = m.Census.counted(group, m.Census.roster(group, start).GetUsage(), func(person int) bool { return active[person] != nil }, m.Minimum)
		crowds = append(crowds, people)
	}
	admitted := m.guard.admit(crowds)
	switch {
	case start.Before(m.Kept):
		week.Withheld = chroniclev1.Withheld_WITHHELD_EXPIRED
	case len(people) < m.Minimum:
		week.Withheld = chroniclev1.Withheld_WITHHELD_TOO_FEW
	case !admitted[len(admitted)-1]:
		week.Withheld = chroniclev1.Withheld_WITHHELD_OVERLAP
	}
	if week.GetWithheld() != chroniclev1.Withheld_WITHHELD_UNSPECIFIED {
		return week
	}
	if roster, grew := m.Census.enrol(m.Census.roster(m.Group, start).GetUsage(), people); grew {
		m.growing(start).Usage = roster
	}
	for i := range crowds {
		if !admitted[i] {
			crowds[i] = nil // a total that is withheld has no rows either
		}
	}
	week.People, week.Total, week.LacksLatecomers = int32(len(people)), newRow(""), waiting
	m.addRows(week.GetTotal(), active, people, m.named(active, crowds))
	return week
}

// named returns the keys that get a row of their own for the last of some crowds.
func (m *maker) named(active activity, crowds []crowd) map[string]bool {
	people, users := crowds[len(crowds)-1], map[string]int{}
	for _, person := range people {
		for key := range active[person] {
			users[key]++
		}
	}
	named := map[string]bool{}
	for key := range users {
		if key == rest || users[key] < m.Minimum {
			continue
		}
		using := make([]crowd, len(crowds))
		for i, c := range crowds {
			using[i] = c.where(func(person int) bool { return active[person][key] != nil })
		}
		if m.guard.admit(using)[len(using)-1] {
			named[key] = true
		}
	}
	// The rest is a figure like any other. Any named row has enough people to hide its few.
	inRest := people.where(func(person int) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(active[person])), func(key string) bool { return !named[key] })
	})
	if len(inRest) > 0 && len(inRest) < m.Minimum {
		delete(named, slices.MinFunc(slices.Collect(maps.Keys(named)), func(a, b string) int { return cmp.Or(users[a]-users[b], cmp.Compare(a, b)) }))
	}
	return named
}

func (m *maker) addRows(week *chroniclev1.TeamRow, active activity, people crowd, named map[string]bool) {
	// Lines are added up before they are priced, so that rounding keeps no trace of each person's share.
	type cell struct {
		key string
		pricing.Kind
	}
	cells := map[cell]pricing.Figures{}
	for _, person := range people {
		for key, lines := range active[person] {
			if !named[key] {
				key = rest
			}
			for _, line := range lines {
				figures := cells[cell{key, line.Kind}]
				figures.Add(line.Figures)
				cells[cell{key, line.Kind}] = figures
			}
		}
	}
	turnsOfRow := pricing.ModelTurns
	if m.ByAgent {
		turnsOfRow = pricing.Turns
	}
	for _, c := range slices.SortedFunc(maps.Keys(cells), func(a, b cell) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.Model, b.Model), cmp.Compare(a.Terms, b.Terms), cmp.Compare(a.Size, b.Size))
	}) {
		if m.rows[c.key] == nil {
			m.rows[c.key] = newRow(c.key)
		}
		charge := m.Prices.Price(pricing.Line{Kind: c.Kind, Figures: cells[c]})
		add(m.rows[c.key], charge, cells[c], turnsOfRow)
		add(week, charge, cells[c], pricing.Turns)
		add(m.total, charge, cells[c], pricing.Turns)
	}
}

func newRow(key string) *chroniclev1.TeamRow {
	return &chroniclev1.TeamRow{Key: key, Usage: &chroniclev1.Usage{}, Cost: &chroniclev1.Cost{}}
}

// add counts some figures and their charge in a row. turns is the index of the figure that counts its turns.
func add(row *chroniclev1.TeamRow, charge pricing.Charge, figures pricing.Figures, turns int) {
	usage.Add(row.GetUsage(), charge.Usage)
	row.TurnsWithoutUsage += int32(figures[pricing.BlankTurns])
	row.Cost.TurnCount += int32(figures[turns])
	charge.AddTo(row.GetCost(), int32(figures[pricing.Requests]))
}
