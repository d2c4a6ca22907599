package render

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// Team writes a team's report.
func (p Printer) Team(report *chroniclev1.GetTeamReportResponse) {
	name := "The organisation"
	if report.GetTeam() != "" {
		name = "Team " + Line(report.GetTeam())
	}
	const day = "Mon 2 Jan 2006"
	first, last := report.GetPeriod().GetStartTime().AsTime(), report.GetPeriod().GetEndTime().AsTime().Add(-time.Second)
	p.Printf("%s\n", p.Paint(Bold, fmt.Sprintf("%s (%s to %s, UTC)", name, first.Format(day), last.Format(day))))
	if len(report.GetRows()) > 0 {
		p.Table(teamRows(report))
		p.Printf("")
	}
	p.Table(TeamWeeks(report))
	p.teamTips(report)
	if notes := TeamNotes(report); len(notes) > 0 {
		p.Printf("")
		for _, note := range notes {
			p.paragraph("", "", note)
		}
	}
}

// AsCostRow lets a team's row be written as a personal one is, with turns standing in for sessions.
func AsCostRow(row *chroniclev1.TeamRow) *chroniclev1.CostRow {
	cost := &chroniclev1.Cost{SessionCount: row.GetCost().GetTurnCount(), SessionsWithoutUsage: row.GetTurnsWithoutUsage()}
	proto.Merge(cost, row.GetCost())
	return &chroniclev1.CostRow{Usage: row.GetUsage(), Cost: cost}
}

// TeamRowName names a row of a team's report.
func TeamRowName(by string, row *chroniclev1.TeamRow) string {
	if by == "agent" && row.GetKey() != "" {
		return agent.Name(row.GetKey())
	}
	return cmp.Or(row.GetKey(), "(the rest)")
}

// TeamShare is a row's part of the cost.
func TeamShare(report *chroniclev1.GetTeamReportResponse, row *chroniclev1.TeamRow) string {
	switch part, total := row.GetCost().GetDollars(), report.GetTotal().GetCost().GetDollars(); {
	case total == 0:
		return "-"
	case part/total < 0.005:
		return fmt.Sprintf("<%d%%", report.GetRoundingPercent())
	default:
		return fmt.Sprintf("%.0f%%", 100*part/total)
	}
}

func teamRows(report *chroniclev1.GetTeamReportResponse) [][]string {
	table := [][]string{{strings.ToUpper(report.GetBy()), "SHARE"}}
	for _, row := range report.GetRows() {
		table = append(table, []string{TeamRowName(report.GetBy(), row), TeamShare(report, row)})
	}
	table = append(table, []string{"Total", ""})
	for _, column := range costColumns {
		if column.cell(AsCostRow(report.GetTotal())) == "" {
			continue
		}
		cells := []string{strings.Replace(column.heading, "SESSIONS", "TURNS", 1)}
		for _, row := range append(slices.Clone(report.GetRows()), report.GetTotal()) {
			cells = append(cells, cmp.Or(column.cell(AsCostRow(row)), "-"))
		}
		for i, cell := range cells {
			table[i] = append(table[i], cell)
		}
	}
	return table
}

// TeamWeeks is a table of a report's weeks, under a heading: start, people, turns, cost and a note.
func TeamWeeks(report *chroniclev1.GetTeamReportResponse) [][]string {
	table := [][]string{{"WEEK OF", "PEOPLE", "TURNS", "COST", ""}}
	for _, week := range report.GetWeeks() {
		cells := []string{week.GetStartTime().AsTime().Format(time.DateOnly), "-", "-", "-", weekNote(week, report.GetMinimumPeople())}
		if total := week.GetTotal(); total != nil {
			cells[1], cells[2], cells[3] = Number(week.GetPeople()), Number(total.GetCost().GetTurnCount()), DollarsOf(AsCostRow(total).GetCost())
		}
		table = append(table, cells)
	}
	return table
}

func weekNote(week *chroniclev1.TeamWeek, minimum int32) string {
	switch {
	case week.GetWithheld() == chroniclev1.Withheld_WITHHELD_TOO_FEW:
		return fmt.Sprintf("withheld: fewer than %d were active", minimum)
	case week.GetWithheld() == chroniclev1.Withheld_WITHHELD_OVERLAP:
		return "withheld: too close to other totals you can see"
	case week.GetWithheld() != chroniclev1.Withheld_WITHHELD_UNSPECIFIED:
		return "withheld: retention has reached it"
	case week.GetLacksLatecomers():
		return "without late changes by a few people"
	}
	return ""
}

func (p Printer) teamTips(report *chroniclev1.GetTeamReportResponse) {
	tips := report.GetTips()
	if tips == nil {
		p.Printf("")
		p.paragraph("", "", "No common tips can be shown for the last of these weeks. A person's are known once they ask for a report of their own in the week after.")
		return
	}
	p.Printf("\n%s", p.Paint(Bold, fmt.Sprintf("Common tips in the week of %s, among the %d people whose tips are known",
		tips.GetStartTime().AsTime().Format(time.DateOnly), tips.GetPeople())))
	if len(tips.GetTips()) == 0 {
		p.Printf("No two of them had the same tip.")
		return
	}
	table := [][]string{{"PEOPLE", "TIP", "HABIT"}}
	for _, tip := range tips.GetTips() {
		table = append(table, []string{Number(tip.GetPeople()), tip.GetId(), tip.GetHabit()})
	}
	p.Table(table)
}

// TeamNotes says how far a team's report can be trusted.
func TeamNotes(report *chroniclev1.GetTeamReportResponse) []string {
	total := report.GetTotal().GetCost()
	notes := CostNotes(&chroniclev1.GetCostResponse{
		Total: report.GetTotal().GetUsage(), PriceDate: report.GetPriceDate(),
		TotalCost: &chroniclev1.Cost{EstimatedDollars: total.GetEstimatedDollars(), Partial: total.GetPartial()},
	})
	if total.GetUnpricedCalls() > 0 {
		notes = append(notes, fmt.Sprintf("+ No price is known for %s.", Count(total.GetUnpricedCalls(), "call")))
	}
	if n := report.GetTotal().GetTurnsWithoutUsage(); n > 0 {
		notes = append(notes, fmt.Sprintf("%s of %s recorded no usage.", Number(n), Count(total.GetTurnCount(), "turn")))
	}
	if len(report.GetRows()) > 1 {
		notes = append(notes, fmt.Sprintf("Totals are exact. Each %s's figures are rounded to %d%% of each week's.", Line(report.GetBy()), report.GetRoundingPercent()))
	}
	if slices.ContainsFunc(report.GetWeeks(), func(week *chroniclev1.TeamWeek) bool { return week.GetTotal() == nil }) && len(report.GetRows()) > 0 {
		notes = append(notes, "The total leaves out the weeks that are withheld.")
	}
	if slices.ContainsFunc(report.GetRows(), func(row *chroniclev1.TeamRow) bool { return row.GetKey() == "" }) {
		notes = append(notes, fmt.Sprintf("The rest has the turns that name no %s, and each %[1]s for the weeks in which fewer than %d people used it.", Line(report.GetBy()), report.GetMinimumPeople()))
	}
	return notes
}

// TeamCSV writes a team's report for a spreadsheet: its rows, and then its weeks, which add up to
// the same. A figure that is unknown or withheld is an empty cell.
func (p Printer) TeamCSV(report *chroniclev1.GetTeamReportResponse) {
	records := [][]string{{
		"by", "key", "people", "turns", "input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens",
		"ai_credits", "premium_requests", "dollars", "estimated_dollars", "unpriced_calls", "turns_without_usage", "note",
	}}
	for _, row := range report.GetRows() {
		records = append(records, slices.Concat([]string{cell(report.GetBy()), cell(cmp.Or(row.GetKey(), "(the rest)")), ""}, teamFigures(row), []string{""}))
	}
	for _, week := range report.GetWeeks() {
		start := []string{"week", week.GetStartTime().AsTime().Format(time.DateOnly), ifAny(int64(week.GetPeople()), func(n int64) string { return fmt.Sprint(n) })}
		records = append(records, slices.Concat(start, teamFigures(week.GetTotal()), []string{weekNote(week, report.GetMinimumPeople())}))
	}
	_ = csv.NewWriter(p.Out).WriteAll(records) // as with Printf, whoever flushes Out hears of a failure
}

func teamFigures(row *chroniclev1.TeamRow) []string {
	u, cost := cmp.Or(row.GetUsage(), &chroniclev1.Usage{}), row.GetCost()
	var dollars *float64
	if cost.GetDollars() > 0 || cost.GetUnpricedCalls() == 0 && row.GetTurnsWithoutUsage() < cost.GetTurnCount() {
		dollars = new(cost.GetDollars())
	}
	cells := []string{
		fmt.Sprint(cost.GetTurnCount()), figure(u.InputTokens, 1), figure(u.CacheReadTokens, 1), figure(u.CacheWriteTokens, 1), figure(u.OutputTokens, 1),
		figure(u.NanoAiu, nanoAIUPerCredit), figure(u.PremiumRequests, 1), figure(dollars, 1), figure(new(cost.GetEstimatedDollars()), 1),
		fmt.Sprint(cost.GetUnpricedCalls()), fmt.Sprint(row.GetTurnsWithoutUsage()),
	}
	if row == nil {
		clear(cells)
	}
	return cells
}
