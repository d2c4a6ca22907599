package claudecode

import (
	"bytes"
	"cmp"
	"strconv"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// Some versions log the output count of a response's first chunk, and never the final one. A token is about
// four bytes, so a count that needs more than ten, beside a tool call's punctuation, is such a count.
const (
	mostBytesPerToken = 10
	spareBytes        = 40
)

// A response is one answer of the API. It is written as a record for each block, and its output tokens may grow.
type response struct {
	call *chroniclev1.ModelCall
	// iterations are the further calls that the API made to give it, such as to an advisor.
	iterations []*chroniclev1.ModelCall
	// output is the highest count so far, and written the bytes of the text and tool input.
	output, written int64
}

// addCall counts a response once.
func (c *conversation) addCall(r *record, bySubagent bool) {
	id, usage := r.message.Get("id").Body(), r.message.Get("usage")
	res := cmp.Or(c.calls[string(id)], c.earlierCalls[string(id)])
	if res == nil {
		res = &response{call: &chroniclev1.ModelCall{
			Id: extract.Label(r.message.Get("id")), Model: extract.Label(r.message.Get("model")),
			RequestCount: 1, BySubagent: bySubagent, Compaction: c.compacts, OwnProvider: true,
		}}
		if c.AddCall(res.call); len(id) > 0 {
			c.calls[string(id)] = res
		}
	}
	if res != c.lastResponse || !bytes.Equal(usage, c.lastUsage) { // most records repeat the one before
		c.lastResponse, c.lastUsage = res, append(c.lastUsage[:0], usage...)
		c.takeUsage(res, usage)
	}
	for _, b := range r.blocks {
		res.written += int64(len(b.text) + len(b.input))
	}
	if used := res.call.Usage; used != nil && used.OutputTokens != nil {
		used.OutputUnderstated = res.written > mostBytesPerToken*res.output+spareBytes
	}
}

func (c *conversation) takeUsage(res *response, usage rawjson.Value) {
	m := readMeter(usage)
	if m.usage == nil || m.usage.GetOutputTokens() < res.output {
		return
	}
	res.output = m.usage.GetOutputTokens()
	m.applyTo(res.call)
	if len(m.iterations) > len("[]") {
		c.takeIterations(res, m)
	}
}

// takeIterations counts each call that a response lists. The response's totals cover its own model's
// messages, and leave out advisors and compactions. Several messages are taken singly, since their sum is
// not the size of any context.
func (c *conversation) takeIterations(res *response, total meter) {
	isMessage := func(kind rawjson.String) bool { return string(kind) == "message" || string(kind) == "fallback_message" }
	messages := 0
	for iteration := range total.iterations.Items() {
		if isMessage(iteration.Get("type").Body()) {
			messages++
		}
	}
	further, first := 0, true
	for iteration := range total.iterations.Items() {
		kind, m := iteration.Get("type").Body(), readMeter(iteration)
		if m.usage == nil || len(kind) == 0 || isMessage(kind) && messages == 1 {
			continue
		}
		call, advises := res.call, string(kind) == "advisor_message"
		if isMessage(kind) && first {
			first = false
		} else {
			if further++; further > len(res.iterations) {
				res.iterations = append(res.iterations, c.addIteration(res.call, further))
			}
			call = res.iterations[further-1]
			call.BySubagent, call.Compaction = res.call.BySubagent || advises, string(kind) == "compaction"
		}
		if m.fast, m.regional = total.fast && !advises, total.regional; iteration.Get("model").IsString() {
			call.Model = extract.Label(iteration.Get("model"))
		}
		m.applyTo(call)
	}
}

func (c *conversation) addIteration(of *chroniclev1.ModelCall, number int) *chroniclev1.ModelCall {
	call := &chroniclev1.ModelCall{Model: of.Model, RequestCount: 1, OwnProvider: true}
	if of.Id != "" {
		call.Id = of.Id + "#" + strconv.Itoa(number)
	}
	c.AddCall(call)
	return call
}

// A meter is what a usage object says. Its usage is nil if that has no tokens.
type meter struct {
	usage          *chroniclev1.Usage
	hourWrites     int64
	fast, regional bool
	iterations     rawjson.Value
}

func readMeter(usage rawjson.Value) (m meter) {
	used := &chroniclev1.Usage{}
	for key, v := range usage.Members() {
		switch string(key) {
		case "input_tokens":
			used.InputTokens = extract.Tokens(v)
		case "output_tokens":
			used.OutputTokens = extract.Tokens(v)
		case "cache_read_input_tokens":
			used.CacheReadTokens = extract.Tokens(v)
		case "cache_creation_input_tokens":
			used.CacheWriteTokens = extract.Tokens(v)
		case "cache_creation":
			m.hourWrites = extract.OrZero(extract.Tokens(v.Get("ephemeral_1h_input_tokens")))
		case "speed":
			m.fast = string(v.Body()) == "fast"
		case "inference_geo":
			m.regional = string(v.Body()) == "us"
		case "iterations":
			m.iterations = v
		}
	}
	// Anthropic's input leaves the cache out.
	used.InputTokens = extract.Sum(used.InputTokens, extract.Sum(used.CacheReadTokens, used.CacheWriteTokens))
	if used.InputTokens != nil || used.OutputTokens != nil {
		m.usage = used
	}
	return m
}

func (m meter) applyTo(call *chroniclev1.ModelCall) {
	call.Usage, call.Basis = m.usage, chroniclev1.UsageBasis_USAGE_BASIS_CALL
	call.HourCacheWriteTokens, call.Regional = min(m.hourWrites, m.usage.GetCacheWriteTokens()), m.regional
	if m.fast {
		call.Tier = chroniclev1.ServiceTier_SERVICE_TIER_FAST
	}
}
