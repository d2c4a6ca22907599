package web

import (
	"context"
	"fmt"
	"slices"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

type teamView struct {
	*chroniclev1.GetTeamReportResponse
	Span    string
	Figures []tile
	Chart   *chart
	Bars    []bar
	Table   [][]string
	Notes   []string
}

// teamPage shows a team's totals to its lead, and any team's or the organisation's to an administrator.
func (s *site) teamPage(ctx context.Context, v *visit) error {
	v.Title, v.Section = "The organisation", "team"
	team := v.get("team")
	if team == "" && !v.Caller.IsAdmin() && len(v.Caller.Teams) > 0 {
		team = v.Caller.Teams[0]
	}
	report, err := s.insights.GetTeamReport(ctx, &chroniclev1.GetTeamReportRequest{Team: team, Since: v.Filter.Since, Until: v.Filter.Until, By: v.get("by")})
	if err != nil {
		return err
	}
	if report.GetTeam() != "" {
		v.Title = "Team " + render.Line(report.GetTeam())
	}
	const day = "2 Jan 2006"
	period := report.GetPeriod()
	view := teamView{
		GetTeamReportResponse: report, Notes: render.TeamNotes(report), Table: render.TeamWeeks(report)[1:],
		Span: period.GetStartTime().AsTime().Format(day) + " to " + period.GetEndTime().AsTime().Add(-time.Second).Format(day),
	}
	var rows []*chroniclev1.CostRow
	for _, row := range report.GetRows() {
		rows = append(rows, render.AsCostRow(row))
	}
	view.Bars = barsOf(report.GetBy(), rows)
	for i, row := range report.GetRows() {
		view.Bars[i].Name = render.TeamRowName(report.GetBy(), row)
		view.Bars[i].Change = render.TeamShare(report, row)
	}
	var points []point
	var people int32
	for _, week := range report.GetWeeks() {
		p := point{Value: week.GetTotal().GetCost().GetDollars(), Label: week.GetStartTime().AsTime().Format("2 Jan"), URL: "#weeks", Unknown: week.GetTotal() == nil}
		if p.Detail = "Week of " + p.Label + ": withheld"; week.GetTotal() != nil {
			p.Detail = fmt.Sprintf("Week of %s: %s", p.Label, render.Dollars(p.Value))
		}
		points, people = append(points, p), max(people, week.GetPeople())
	}
	total := render.AsCostRow(report.GetTotal())
	view.Chart, view.Figures = columns("By week", points, scaleDollars), costFigures(total.GetCost(), nil, total.GetUsage())
	if view.Chart != nil && slices.ContainsFunc(points, func(p point) bool { return p.Unknown }) {
		view.Chart.Title += " (a dashed week is withheld)"
	}
	view.Figures[1] = tile{"Turns", render.Number(total.GetCost().GetTurnCount()), "by up to " + render.Number(people) + " people a week"}
	return v.show("team", view)
}
