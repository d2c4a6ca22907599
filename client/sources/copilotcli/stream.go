package copilotcli

import (
	"context"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// clockSlack is how much older than its session's start a prompt can be without being a fork's copy.
const clockSlack = time.Second

// stream hands each event of a log to consume, once, and placed in its turn.
func stream(ctx context.Context, file *logfile.File, keep sources.Keep, damaged func(int, string), consume func(*event) error) error {
	format := events(keep, consume)
	format.Damaged = damaged
	return file.Records(ctx, format)
}

func events(keep sources.Keep, consume func(*event) error) logfile.Format {
	var e event
	p := position{keep: keep}
	return logfile.Format{Decode: e.decode, Apply: func(logfile.Span) error {
		if !p.advance(&e) {
			return nil
		}
		return consume(&e)
	}}
}

// A position is what must be remembered of earlier events to place the next one.
type position struct {
	keep    sources.Keep
	seen    logfile.Seen
	usage   rawjson.Object
	prompts int
	start   time.Time
	now     time.Time
	copied  bool
}

// advance completes an event. It reports false for one that was seen before.
func (p *position) advance(e *event) bool {
	if len(e.id) > 0 && !p.seen.Add(e.id) {
		return false
	}
	if t := extract.Time(e.timestamp); !t.IsZero() {
		p.now = t
	}
	switch string(e.kind) {
	case "session.start":
		if p.start.IsZero() {
			p.start = extract.Time(e.data.Get("startTime"))
		}
		if p.now.IsZero() {
			p.now = p.start
		}
	case "user.message":
		if e.prompt, e.promptLength = typedText(e, p.keep.Prompt); e.prompt != "" {
			// Copies come first, so a clock that is set back later makes none.
			p.copied = (p.prompts == 0 || p.copied) && p.now.Before(p.start.Add(-clockSlack))
			p.prompts++
		}
	case "session.usage_record":
		p.usage.Reset(e.data.Get("usage"))
		e.record = readRecord(p.usage, e.bySubagent())
		if e.record.key != nil && !p.seen.Add(e.record.key) {
			return false
		}
	}
	e.time, e.turn, e.copied = p.now, max(p.prompts-1, 0), p.copied
	return true
}
