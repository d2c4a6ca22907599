package codingagent

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// A run is one log, and one turn: each comment that asks the agent for more starts another.
type run struct {
	*turns.Builder
	keep  sources.Keep
	begun bool
	// firstChunk tells one log from another.
	firstChunk string
	// calls are the model calls by their id, which each of their chunks repeats.
	calls map[string]*chroniclev1.ModelCall
}

func newRun(b *turns.Builder, keep sources.Keep) *run {
	return &run{Builder: b, keep: keep, calls: map[string]*chroniclev1.ModelCall{}}
}

func (r *run) read(ctx context.Context, file *logfile.File, damaged func(int, string)) error {
	var chunk rawjson.Object
	return file.Records(ctx, logfile.Format{
		Unwrap: eventData,
		Decode: func(s *rawjson.Scanner) bool {
			chunk = chunk[:0]
			for key := range s.Members() {
				chunk.Add(key, s.Value())
			}
			return chunk.Get("id") != nil || chunk.Get("object") != nil || chunk.Get("role") != nil
		},
		Apply: func(logfile.Span) error {
			if chunk.Get("choices") != nil {
				r.add(chunk)
			}
			return nil
		},
		Damaged: damaged,
	})
}

// eventData returns what a line of server-sent events carries.
func eventData(line []byte) []byte {
	for _, other := range []string{"event:", "id:", "retry:", ":", "data: [DONE]", "data: {}"} {
		if bytes.HasPrefix(line, []byte(other)) {
			return nil
		}
	}
	return bytes.TrimPrefix(line, []byte("data:"))
}

func (r *run) add(chunk rawjson.Object) {
	r.At(extract.Time(chunk.Get("created")))
	if !r.begun {
		r.begun, r.firstChunk = true, extract.Label(chunk.Get("id"))+" "+r.Now().AsTime().String()
		r.Prompt("", 0)
	}
	r.addCall(chunk)
	for choice := range chunk.Get("choices").Items() {
		delta := choice.Get("delta")
		content, isProse := delta.Get("content").Body(), true
		for request := range delta.Get("tool_calls").Items() {
			isProse = false
			r.addTool(request, content)
		}
		switch t := r.Turn(); {
		case !isProse:
		case string(delta.Get("role").Body()) != "user":
			r.addReply(content)
		case t.Prompt == "":
			text, length := extract.Text(content, r.keep.Prompt)
			t.Prompt, t.PromptLength = text, int32(length)
		}
	}
}

var titled = regexp.MustCompile(`^<pr_title>(?:\\n)*(.*?)(?:\\n)*</pr_title>`)

// addReply takes the text that the agent writes for its pull request as a title, and not as its answer.
func (r *run) addReply(content rawjson.String) {
	if match := titled.FindSubmatch(content.Head(4 * limits.Line)); match != nil {
		r.Session.Title = cmp.Or(r.Session.Title, rawjson.String(match[1]).Decode())
		return
	}
	r.Reply(content)
}

func (r *run) addCall(chunk rawjson.Object) {
	counts := chunk.Get("usage")
	used := &chroniclev1.Usage{
		InputTokens:     extract.Tokens(counts.Get("prompt_tokens")),
		OutputTokens:    extract.Tokens(counts.Get("completion_tokens")),
		CacheReadTokens: extract.Tokens(counts.Get("prompt_tokens_details").Get("cached_tokens")),
	}
	if used.GetInputTokens()+used.GetOutputTokens() == 0 {
		return
	}
	id := extract.Label(chunk.Get("id"))
	call := r.calls[id]
	if call == nil || id == "" {
		call = &chroniclev1.ModelCall{Id: id, Model: Model(extract.Label(chunk.Get("model"))), RequestCount: 1, Basis: chroniclev1.UsageBasis_USAGE_BASIS_CALL}
		r.calls[id] = call
		r.AddCall(call)
	}
	if used.GetOutputTokens() >= call.Usage.GetOutputTokens() {
		call.Usage = used
	}
}

// Model returns a model's id without the prefix that says which of GitHub's services called it.
func Model(id string) string { return extract.Model(id[strings.LastIndexByte(id, ':')+1:]) }

var checkout = regexp.MustCompile(`/home/runner/work/[\w.-]+/[\w.-]+`)

// addTool takes a call that is listed when it starts, and again with its output as the chunk's content.
func (r *run) addTool(request rawjson.Value, output rawjson.String) {
	id, function := extract.Label(request.Get("id")), request.Get("function")
	name := extract.Label(function.Get("name"))
	if name == "run_setup" || name == "run_custom_setup_step" {
		return
	}
	call := r.Tool(id)
	if call == nil {
		if r.Session.Cwd == "" {
			r.Move(string(checkout.Find(function.Get("arguments"))))
		}
		call = toolcall.Copilot(name, function.Get("arguments"))
		r.StartTool(id, call)
	}
	if len(output) > 0 {
		outcome := toolcall.Succeeded
		if call.Kind != toolcall.Shell && failure.Match(output) {
			outcome = toolcall.Failed
		}
		toolcall.FinishCopilot(call, outcome, output)
	}
}

// failure is how the file tools begin an error. The log has no flag for one.
var failure = regexp.MustCompile(`^(?:<error>|Error\b|No match found|Multiple matches|No replacement was performed|Path \S+ (?:does not|already) exist)`)
