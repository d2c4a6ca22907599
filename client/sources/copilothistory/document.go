package copilothistory

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

// A document is read an item at a time, so that its size does not matter.
type document struct {
	*turns.Builder
	file *logfile.File
	keep sources.Keep
	sink sources.Sink
}

// load returns a value, which is valid until the next load, or nil if it is absent or damaged.
func (d *document) load(span logfile.Span) rawjson.Value {
	if span.Size == 0 {
		return nil
	}
	text, err := d.file.Load(span)
	var v rawjson.Value
	if err == nil {
		v, err = rawjson.Parse(text)
	}
	if err != nil {
		d.sink.Damaged(span.Line, err.Error())
	}
	return v
}

func (d *document) each(ctx context.Context, list logfile.Span, add func(rawjson.Object)) error {
	var item rawjson.Object
	err := d.file.Split(list, '[', func(_ string, span logfile.Span) error {
		item.Reset(d.load(span))
		add(item)
		return cmp.Or(d.Err(), ctx.Err())
	})
	if errors.Is(err, rawjson.ErrTruncated) || errors.Is(err, rawjson.ErrSyntax) { // the list is cut off, or is none
		return nil
	}
	return err
}

func (d *document) addEntry(entry rawjson.Object) {
	d.At(extract.Time(entry.Get("timestamp")))
	switch string(entry.Get("type").Body()) {
	case "user":
		d.addPrompt(entry.Get("text").Body())
	case "copilot":
		d.Reply(entry.Get("text").Body())
	case "error":
		d.Fail(extract.Label(entry.Get("text")))
	case "tool_call_completed":
		call, result := toolcall.Copilot(extract.Label(entry.Get("name")), entry.Get("arguments")), entry.Get("result")
		outcome := toolcall.Failed
		switch string(result.Get("type").Body()) {
		case "success":
			outcome = toolcall.Succeeded
		case "rejected", "denied":
			outcome = toolcall.Denied
		}
		toolcall.FinishCopilot(call, outcome, result.Get("log").Body())
		d.StartTool("", call)
	}
}

func (d *document) addMessage(message rawjson.Object) {
	content := message.Get("content").Body()
	switch string(message.Get("role").Body()) {
	case "user":
		typed, _, _ := bytes.Cut(content, []byte(`\n\n<reminder>`))
		d.addPrompt(typed)
	case "assistant":
		d.Reply(content)
		for request := range message.Get("tool_calls").Items() {
			function := request.Get("function")
			d.StartTool(extract.Label(request.Get("id")), toolcall.Copilot(extract.Label(function.Get("name")), function.Get("arguments")))
		}
	case "tool":
		if call := d.Tool(extract.Label(message.Get("tool_call_id"))); call != nil {
			toolcall.FinishCopilot(call, toolcall.Succeeded, content)
		}
	}
}

func (d *document) addPrompt(raw rawjson.String) {
	if text, length := extract.Text(raw, d.keep.Prompt); strings.TrimSpace(text) != "" {
		d.Prompt(text, length)
	}
}
