package demo

import (
	"bytes"
	"encoding/json"
	"time"
)

type object = map[string]any

// A model has its prices, in nano AIU a token.
type model struct {
	id                           string
	cacheRead, cacheWrite, reply int
}

var (
	sonnet = model{"claude-sonnet-4.6", 30_000, 375_000, 1_500_000}
	opus   = model{"claude-opus-4.7", 50_000, 625_000, 2_500_000}
)

const (
	systemTokens  = 7_500
	toolTokens    = 9_800
	bytesPerToken = 4
	cacheLifetime = 5 * time.Minute
)

// A log is a Copilot CLI event log, with the model of a context window and a prompt cache that
// gives its usage records their figures.
type log struct {
	id     string
	model  model
	at     time.Time
	events bytes.Buffer

	count, calls int
	// context is the tokens that the next call sends, and cached the part that the last one sent.
	context, cached int
	lastCall        time.Time
}

func (l *log) event(kind string, data object) {
	l.count++
	l.at = l.at.Add(2 * time.Second)
	event := object{"type": kind, "data": data, "id": idOf(l.id, l.count), "timestamp": l.at}
	encoder := json.NewEncoder(&l.events)
	encoder.SetEscapeHTML(false) // the CLI writes < and > as they are
	_ = encoder.Encode(event)    // plain values, into memory
}

// callModel records a model call that writes so many tokens.
func (l *log) callModel(output int) {
	if l.at.Sub(l.lastCall) > cacheLifetime {
		l.cached = 0
	}
	l.calls++
	l.at = l.at.Add(time.Duration(output) * 20 * time.Millisecond)
	written := l.context - l.cached
	l.event("session.usage_record", object{"usage": object{
		"model": l.model.id, "inputTokens": l.context, "outputTokens": output,
		"cacheReadTokens": l.cached, "cacheWriteTokens": written, "toolTokenCount": toolTokens,
		"copilotUsage": object{"totalNanoAiu": int64(l.cached)*int64(l.model.cacheRead) + int64(written)*int64(l.model.cacheWrite) + int64(output)*int64(l.model.reply)},
		"accounting":   object{"sourceSessionId": l.id, "sequence": l.calls, "usageId": idOf(l.id, "usage", l.calls)},
	}})
	l.cached, l.context, l.lastCall = l.context, l.context+output, l.at
}

// tool records the model call that asks for a tool, and the tool's result.
func (l *log) tool(name string, arguments object, tokens int, output string) {
	l.callModel(tokens)
	id := idOf(l.id, "tool", l.count)
	l.event("tool.execution_start", object{"toolCallId": id, "toolName": name, "arguments": arguments})
	l.event("tool.execution_complete", object{"toolCallId": id, "success": true, "result": object{"content": output}})
	l.context += len(output) / bytesPerToken
}
