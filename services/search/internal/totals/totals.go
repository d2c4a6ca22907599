// Package totals turns each person's sums into a team's report, and leaves out what would single
// someone out. A report never shows live figures. It shows an edition of each week, which is kept,
// and only one that is safe beside all the editions that its reader has seen. A period is the sum
// of its weeks, so comparing two periods shows nothing more. docs/teams.md has the rules.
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
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A Query says which report to make.
type Query struct {
	// Group is one that has members in the membership.
	Group string
	// Readers is who is taken to see the report.
	Readers []string
	// Since and Until are starts of weeks. A week that starts before Kept may have lost sessions to retention.
	Since, Until, Kept time.Time
	ByAgent            bool
	Minimum            int
}

// LastWeek returns the start of the period's last week.
func (q Query) LastWeek() time.Time { return q.Until.Add(-period.Week) }

// Groups returns the groups that the report bears on, ending with its own. Administrators are taken
// to have seen the organisation first, so that looking at a team never costs them that.
func (q Query) Groups() []string {
	if q.Group != accountstore.OrgAudience && slices.Contains(q.Readers, Administrators) {
		return []string{accountstore.OrgAudience, q.Group}
	}
	return []string{q.Group}
}

// Facts is what a report is made from.
type Facts struct {
	Membership *Membership
	Archive    *Archive
	// Sums has the period's sums for the people of the membership, and Tips the notes of its last week.
	Sums   []store.Sum
	Tips   []*storagev1.TipNote
	Prices *pricing.Table
}

// A maker makes one report.
type maker struct {
	Query
	Facts
	report *chroniclev1.GetTeamReportResponse
	rows   map[string]*chroniclev1.TeamRow
}

// Report returns a group's report. What it adds to the archive must be stored before it is shown.
func Report(q Query, f Facts) *chroniclev1.GetTeamReportResponse {
	report := &chroniclev1.GetTeamReportResponse{
		Period: &chroniclev1.Period{StartTime: timestamppb.New(q.Since), EndTime: timestamppb.New(q.Until)},
		By:     "model", Total: newRow(""), MinimumPeople: int32(q.Minimum), PriceDate: f.Prices.Date(),
	}
	if q.ByAgent {
		report.By = "agent"
	}
	m := &maker{Query: q, Facts: f, report: report, rows: map[string]*chroniclev1.TeamRow{}}
	weeks := byWeek(f.Sums)
	for start := q.Since; start.Before(q.Until); start = start.Add(period.Week) {
		report.Weeks = append(report.Weeks, m.addWeek(start, weeks[start.UnixMilli()]))
	}
	report.Rows, report.Tips = m.sortedRows(), m.commonTips(q.LastWeek())
	return report
}

// edition returns the edition of a week to show, if there is one, and the draft of how that week is now.
// Whoever was counted in a week stays in it, even if they have left the group.
func (m *maker) edition(topic string, week time.Time, draftOf func(people []uint64) *storagev1.Edition) (shown, draft *storagev1.Edition) {
	for _, group := range m.Groups() {
		at := shelf{topic, week.Unix(), group}
		people := slices.Concat(m.Membership.members[group], m.Archive.counted(at))
		slices.Sort(people)
		draft = draftOf(slices.Compact(people))
		draft.Key = &storagev1.EditionKey{Topic: topic, Week: timestamppb.New(week), Group: group}
		m.Archive.publish(draft, m.Minimum)
		shown = m.Archive.show(at, m.Readers, m.Minimum)
	}
	return shown, draft
}

// addWeek adds a week to the rows and the total, unless it is withheld.
func (m *maker) addWeek(start time.Time, active activity) *chroniclev1.TeamWeek {
	week := &chroniclev1.TeamWeek{StartTime: timestamppb.New(start)}
	if start.Before(m.Kept) {
		week.Withheld = chroniclev1.Withheld_WITHHELD_EXPIRED
		return week
	}
	shown, draft := m.edition(topicUsage, start, func(people []uint64) *storagev1.Edition { return m.draftUsage(people, active) })
	if shown == nil {
		if week.Withheld = chroniclev1.Withheld_WITHHELD_OVERLAP; len(draft.GetPeople()) < m.Minimum {
			week.Withheld = chroniclev1.Withheld_WITHHELD_TOO_FEW
		}
		return week
	}
	week.People, week.Total, week.LacksLatecomers = int32(len(shown.GetPeople())), shown.GetTotal(), changed(shown, draft) > 0
	addRow(m.report.GetTotal(), shown.GetTotal())
	rows := shown.GetModels()
	if m.ByAgent {
		rows = shown.GetAgents()
	}
	for _, row := range rows {
		addRow(rowIn(m.rows, row.GetKey()), row)
	}
	m.report.PriceDate = min(m.report.GetPriceDate(), shown.GetPriceDate())
	m.report.RoundingPercent = max(m.report.GetRoundingPercent(), int32(100/stepsFor(len(shown.GetPeople()))))
	return week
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
