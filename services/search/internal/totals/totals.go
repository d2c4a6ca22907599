// Package totals turns each person's sums into a team's report, and leaves out what would single
// someone out. Every decision is made for one week, and a period is the sum of its weeks, so
// comparing two periods shows nothing that one week's report does not. docs/teams.md has the rules.
package totals

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A Query says which report to make.
type Query struct {
	// Group is one that has members in the census.
	Group string
	// Since and Until are starts of weeks. A week that starts before Kept may have lost sessions to retention.
	Since, Until, Kept time.Time
	ByAgent            bool
	Minimum            int
}

// LastWeek returns the start of the period's last week.
func (q Query) LastWeek() time.Time { return q.Until.Add(-period.Week) }

// Facts is what a report is made from.
type Facts struct {
	Census *Census
	// Sums has the period's sums for the people of the census, and Tips the notes of its last week.
	Sums   []store.Sum
	Tips   []*storagev1.TipNote
	Prices *pricing.Table
	Now    time.Time
}

// A maker makes one report.
type maker struct {
	Query
	Facts
	guard guard
	total *chroniclev1.TeamRow
	rows  map[string]*chroniclev1.TeamRow
	// grown has the group's rosters that the report adds people to, by week.
	grown map[int64]*storagev1.Roster
}

// Report returns a group's report, and the rosters that must be stored before it is shown.
func Report(q Query, f Facts) (*chroniclev1.GetTeamReportResponse, []*storagev1.Roster) {
	m := &maker{
		Query: q, Facts: f, guard: guard{people: len(f.Census.names), minimum: q.Minimum},
		total: newRow(""), rows: map[string]*chroniclev1.TeamRow{}, grown: map[int64]*storagev1.Roster{},
	}
	report := &chroniclev1.GetTeamReportResponse{
		Period: &chroniclev1.Period{StartTime: timestamppb.New(q.Since), EndTime: timestamppb.New(q.Until)},
		By:     "model", Total: m.total, MinimumPeople: int32(q.Minimum), PriceDate: f.Prices.Date(),
	}
	if q.ByAgent {
		report.By = "agent"
	}
	weeks := m.byWeek()
	for start := q.Since; start.Before(q.Until); start = start.Add(period.Week) {
		report.Weeks = append(report.Weeks, m.addWeek(start, weeks[start.UnixMilli()]))
	}
	report.Rows, report.Tips = m.sortedRows(), m.tips()
	return report, slices.Collect(maps.Values(m.grown))
}

func (m *maker) sortedRows() []*chroniclev1.TeamRow {
	last := m.rows[rest]
	delete(m.rows, rest)
	rows := slices.SortedFunc(maps.Values(m.rows), func(a, b *chroniclev1.TeamRow) int {
		return cmp.Or(cmp.Compare(b.GetCost().GetDollars(), a.GetCost().GetDollars()), cmp.Compare(a.GetKey(), b.GetKey()))
	})
	if last != nil {
		rows = append(rows, last)
	}
	return rows
}

// growing returns the group's roster for a week, to be changed and stored.
func (m *maker) growing(week time.Time) *storagev1.Roster {
	if m.grown[week.UnixMilli()] == nil {
		old := m.Census.roster(m.Group, week)
		m.grown[week.UnixMilli()] = &storagev1.Roster{
			Group: m.Group, Week: timestamppb.New(week), ReportTime: cmp.Or(old.GetReportTime(), timestamppb.New(m.Now)), Usage: old.GetUsage(), Tips: old.GetTips(),
		}
	}
	return m.grown[week.UnixMilli()]
}
