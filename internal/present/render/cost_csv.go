package render

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// CostCSV writes a cost report's rows for a spreadsheet. A figure that is unknown is an empty cell.
func (p Printer) CostCSV(report *chroniclev1.GetCostResponse) {
	records := [][]string{{
		cell(report.GetBy()), "title", "sessions", "turns", "input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens",
		"ai_credits", "premium_requests", "dollars", "estimated_dollars", "unpriced_calls", "sessions_without_usage",
	}}
	for _, row := range report.GetRows() {
		u, cost := cmp.Or(row.GetUsage(), &chroniclev1.Usage{}), row.GetCost()
		var dollars *float64
		if cost.GetDollars() > 0 || cost.GetUnpricedCalls() == 0 && cost.GetSessionsWithoutUsage() < cost.GetSessionCount() {
			dollars = new(cost.GetDollars())
		}
		records = append(records, []string{
			cell(row.GetKey()), cell(row.GetTitle()), fmt.Sprint(cost.GetSessionCount()), fmt.Sprint(cost.GetTurnCount()),
			figure(u.InputTokens, 1), figure(u.CacheReadTokens, 1), figure(u.CacheWriteTokens, 1), figure(u.OutputTokens, 1),
			figure(u.NanoAiu, nanoAIUPerCredit), figure(u.PremiumRequests, 1), figure(dollars, 1), figure(new(cost.GetEstimatedDollars()), 1),
			fmt.Sprint(cost.GetUnpricedCalls()), fmt.Sprint(cost.GetSessionsWithoutUsage()),
		})
	}
	_ = csv.NewWriter(p.Out).WriteAll(records) // as with Printf, whoever flushes Out hears of a failure
}

// cell keeps text that starts like a formula from being run as one.
func cell(text string) string {
	if text = Line(text); strings.IndexAny(text, "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

// figure writes a number of units, to six decimals at most.
func figure[N int64 | float64](n *N, unit float64) string {
	if n == nil {
		return ""
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(float64(*n)/unit, 'f', 6, 64), "0"), ".")
}
