package render

import (
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Span names a report's period: "last 7 days", or its two ends.
func (p Printer) Span(period *chroniclev1.Period) string {
	const day = 24 * time.Hour
	start, end := period.GetStartTime().AsTime(), period.GetEndTime().AsTime()
	if end.Sub(p.Now).Abs() >= time.Minute {
		return p.moment(start) + " to " + p.moment(end)
	}
	// A span of days is an hour longer or shorter if the clocks changed in it.
	days := end.Sub(start).Round(day)
	if off := (end.Sub(start) - days).Abs(); days > day && (off == 0 || off == time.Hour) {
		return "last " + Count(int(days/day), "day")
	}
	return "since " + p.moment(start)
}

func (p Printer) moment(at time.Time) string {
	if p.isMidnight(at) {
		return p.Day(at)
	}
	return p.When(at)
}

// exactly names a moment in words that stay true when the text is read on another day.
func (p Printer) exactly(at time.Time) string {
	if p.isMidnight(at) {
		return p.Day(at)
	}
	return p.Day(at) + at.In(p.Now.Location()).Format(" 15:04")
}

func (p Printer) isMidnight(at time.Time) bool {
	local := at.In(p.Now.Location())
	return local.Hour() == 0 && local.Minute() == 0
}
