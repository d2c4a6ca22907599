package web

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/filter"
)

const (
	// mostBars is how many rows a breakdown has, and mostDays how many columns the chart of days has.
	mostBars = 12
	mostDays = 366
)

type costView struct {
	Span          string
	Figures       []tile
	Days          *chart
	ByDay         []bar
	Models, Other breakdown
	Notes         []string
}

// A tile is a headline figure.
type tile struct{ Label, Value, Note string }

type breakdown struct {
	By      string
	Bars    []bar
	Omitted int32
}

// A bar is a row of a breakdown. Its Share is of the largest row.
type bar struct {
	Name, URL, Value, Change string
	Share                    float64
}

func (s *site) costPage(ctx context.Context, v *visit) error {
	v.Title, v.Section = "Cost", "cost"
	f := v.Filter
	var days, models, other *chroniclev1.GetCostResponse
	group, ctx := errgroup.WithContext(ctx)
	get := func(into **chroniclev1.GetCostResponse, by string, limit int32) {
		group.Go(func() (err error) {
			*into, err = s.insights.GetCost(ctx, filter.Apply(f.Fields, &chroniclev1.GetCostRequest{By: by, Limit: limit}))
			return err
		})
	}
	get(&days, "day", mostDays)
	get(&models, "model", mostBars)
	get(&other, cmp.Or(v.get("by"), "repository"), mostBars)
	if err := group.Wait(); err != nil {
		return err
	}
	return v.show("cost", costView{
		Span: v.Span(days.GetPeriod()), Figures: costFigures(days.GetTotalCost(), days.GetPreviousCost(), days.GetTotal()), Notes: render.CostNotes(days),
		Days: v.dayChart(days), ByDay: v.breakdownOf(days).Bars, Models: v.breakdownOf(models), Other: v.breakdownOf(other),
	})
}

func costFigures(cost, before *chroniclev1.Cost, usage *chroniclev1.Usage) []tile {
	total := tile{"Cost", render.DollarsOf(cost), "at list price"}
	if before.GetDollars() > 0 {
		total.Note = render.Change(cost.GetDollars(), before.GetDollars()) + " on the period before"
	}
	tiles := []tile{total, {"Sessions", render.Number(cost.GetSessionCount()), render.Count(cost.GetTurnCount(), "turn")}}
	if in := usage.GetInputTokens(); in > 0 {
		cached := fmt.Sprintf("%.0f%% from the cache", 100*min(1, float64(usage.GetCacheReadTokens())/float64(in)))
		tiles = append(tiles, tile{"Tokens in", render.Tokens(in), cached})
	}
	if out := usage.GetOutputTokens(); out > 0 {
		tiles = append(tiles, tile{"Tokens out", render.Tokens(out), "reasoning included"})
	}
	return tiles
}

// dayChart has a column for every day of the period, worked on or not.
func (v *visit) dayChart(report *chroniclev1.GetCostResponse) *chart {
	costs := map[string]*chroniclev1.Cost{}
	for _, row := range report.GetRows() {
		costs[row.GetKey()] = row.GetCost()
	}
	// Dates are counted in UTC, where every day has a midnight.
	date := func(at time.Time) time.Time {
		year, month, day := at.In(v.Now.Location()).Date()
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	first, last := date(report.GetPeriod().GetStartTime().AsTime()), date(report.GetPeriod().GetEndTime().AsTime().Add(-time.Nanosecond))
	if earliest := last.AddDate(0, 0, 1-mostDays); first.Before(earliest) {
		first = earliest
	}
	var points []point
	for day := first; !day.After(last); day = day.AddDate(0, 0, 1) {
		key := day.Format(time.DateOnly)
		p := point{Value: costs[key].GetDollars(), Label: day.Format("2 Jan"), Detail: day.Format("Mon 2 Jan: no work"), URL: v.dayURL(day)}
		if costs[key] != nil {
			p.Detail = day.Format("Mon 2 Jan: ") + render.DollarsOf(costs[key])
		}
		points = append(points, p)
	}
	return columns("By day", points, scaleDollars)
}

func scaleDollars(amount float64) string {
	if text := figure(amount); amount < 0.01 || amount == float64(int64(amount)) {
		return "$" + text
	}
	return render.Dollars(amount)
}

func (v *visit) dayURL(day time.Time) string {
	return v.With("/", "by", "", "since", day.Format(time.DateOnly), "until", day.AddDate(0, 0, 1).Format(time.DateOnly))
}

func (v *visit) breakdownOf(report *chroniclev1.GetCostResponse) breakdown {
	b := breakdown{By: report.GetBy(), Bars: barsOf(report.GetBy(), report.GetRows()), Omitted: report.GetOmittedRows()}
	for i, row := range report.GetRows() {
		switch key := row.GetKey(); {
		case key == "":
		case b.By == "repository":
			b.Bars[i].URL = v.With("/cost", "repo", key, "by", "branch")
		case b.By == "agent":
			b.Bars[i].URL = v.With("/cost", "agent", key)
		case b.By == "session":
			b.Bars[i].Name, b.Bars[i].URL = cmp.Or(render.Line(row.GetTitle()), key), "/sessions/"+url.PathEscape(key)
		case b.By == "pr":
			b.Bars[i].URL = "/?q=" + url.QueryEscape(key)
		}
	}
	return b
}

func barsOf(by string, rows []*chroniclev1.CostRow) (bars []bar) {
	var most float64
	for _, row := range rows {
		most = max(most, row.GetCost().GetDollars())
	}
	for _, row := range rows {
		b := bar{Name: render.CostName(by, row), Value: render.DollarsOf(row.GetCost())}
		if most > 0 {
			b.Share = row.GetCost().GetDollars() / most
		}
		if row.PreviousDollars != nil {
			b.Change = render.Change(row.GetCost().GetDollars(), row.GetPreviousDollars())
		}
		bars = append(bars, b)
	}
	return bars
}
