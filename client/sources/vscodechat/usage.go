package vscodechat

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/client/sources/internal/apportion"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
)

const (
	basisTurn    = chroniclev1.UsageBasis_USAGE_BASIS_TURN
	basisPartial = chroniclev1.UsageBasis_USAGE_BASIS_PARTIAL
)

// credits keeps to VS Code's own rule: a session costs the sum of its requests, or its highest running
// total if that is more. Both are in nano AIU.
type credits struct {
	billed, highest int64
}

// of returns the cost of the next request, if that is known.
func (c *credits) of(request *node) *int64 {
	running := extract.Credits(request.get("sessionCopilotCredits"))
	c.highest = max(c.highest, extract.OrZero(running))
	cost := extract.Credits(request.get("copilotCredits"))
	if cost == nil && running != nil {
		cost = new(max(*running-c.billed, 0))
	}
	c.billed += extract.OrZero(cost)
	return cost
}

func (c *credits) unbilled() int64 { return max(c.highest-c.billed, 0) }

// addUsage adds a request's model calls. Its token counts are alternatives, of which the best is taken.
func (c *conversation) addUsage(request *node, nanoAIU *int64, at *timestamppb.Timestamp) {
	t := c.Turn()
	id := extract.Label(request.get("modelId"))
	vendor, _, hasVendor := strings.Cut(id, "/")
	model := cmp.Or(extract.Model(id), extract.Model(extract.Label(request.get("result", "metadata", "resolvedModel"))), c.autoModel)
	c.autoModel = ""

	lastInput := cmp.Or(
		extract.Tokens(request.get("promptTokens")),
		extract.Tokens(request.get("result", "metadata", "promptTokens")),
		extract.Tokens(request.get("result", "usage", "promptTokens")))
	t.ToolDefinitionTokens = cmp.Or(toolDefinitionTokens(request, extract.OrZero(lastInput)), t.ToolDefinitionTokens)

	calls := modelTotals(request, model)
	if len(calls) == 0 {
		calls = append(calls, lastCall(request, model, lastInput))
	}
	if nanoAIU != nil {
		size := func(call *chroniclev1.ModelCall) int64 { return call.GetUsage().GetInputTokens() }
		for i, part := range apportion.Among(*nanoAIU, calls, size) {
			usageOf(calls[i]).NanoAiu = new(part)
		}
	}
	ownProvider := hasVendor && vendor != "copilot"
	if premium, ok := multiplier(extract.Label(request.get("result", "details"))); ok && !ownProvider {
		charged := calls[0]
		for _, call := range calls {
			if usageOf(call).PremiumRequests = new(0.0); call.Model == model {
				charged = call
			}
		}
		charged.Usage.PremiumRequests = &premium
	}
	for _, call := range calls {
		if call.Model != "" || call.Usage != nil {
			call.Id, call.Time, call.OwnProvider = extract.Label(request.get("requestId")), at, ownProvider
			if len(calls) > 1 {
				call.Id = ""
			}
			t.ModelCalls = turns.Append(t.ModelCalls, call)
		}
	}
}

// addCost charges the turn what no request accounts for.
func (c *conversation) addCost(nanoAIU int64) {
	if nanoAIU == 0 {
		return
	}
	t := c.Turn()
	if len(t.ModelCalls) == 0 {
		t.ModelCalls = append(t.ModelCalls, &chroniclev1.ModelCall{Time: c.Now()})
	}
	usage := usageOf(t.ModelCalls[len(t.ModelCalls)-1])
	usage.NanoAiu = new(usage.GetNanoAiu() + nanoAIU)
}

// usageOf returns a call's usage, to which a figure for the whole request is about to be added.
func usageOf(call *chroniclev1.ModelCall) *chroniclev1.Usage {
	if call.Usage == nil {
		call.Usage, call.Basis = &chroniclev1.Usage{}, basisTurn
	}
	return call.Usage
}

func modelTotals(request *node, fallback string) []*chroniclev1.ModelCall {
	var calls []*chroniclev1.ModelCall
	for total := range request.field("modelTotals").each() {
		usage := &chroniclev1.Usage{
			InputTokens:     extract.Tokens(total.Get("inputTokens")),
			OutputTokens:    extract.Tokens(total.Get("outputTokens")),
			CacheReadTokens: extract.Tokens(total.Get("cachedTokens")),
		}
		if usage.GetCacheReadTokens() > usage.GetInputTokens() { // then the input cannot include them
			usage.InputTokens = extract.Sum(usage.InputTokens, usage.CacheReadTokens)
		}
		if usage.InputTokens != nil || usage.OutputTokens != nil {
			model := cmp.Or(extract.Model(extract.Label(total.Get("model"))), fallback)
			calls = turns.Append(calls, &chroniclev1.ModelCall{Model: model, Usage: usage, Basis: basisTurn})
		}
	}
	return calls
}

// lastCall serves files whose input count is of a request's last model call only.
func lastCall(request *node, model string, input *int64) *chroniclev1.ModelCall {
	call := &chroniclev1.ModelCall{Model: model}
	for range request.field("result").field("metadata").field("toolCallRounds").each() {
		call.RequestCount++
	}
	output := cmp.Or(
		extract.Tokens(request.get("completionTokens")),
		extract.Tokens(request.get("result", "metadata", "outputTokens")),
		extract.Tokens(request.get("result", "usage", "completionTokens")))
	if input != nil || output != nil {
		call.Usage, call.Basis = &chroniclev1.Usage{InputTokens: input, OutputTokens: output}, basisPartial
		if call.RequestCount == 1 && input != nil && output != nil {
			call.Basis = basisTurn
		}
	}
	return call
}

func toolDefinitionTokens(request *node, input int64) int64 {
	details := cmp.Or(request.field("promptTokenDetails"), request.field("result").field("usage").field("promptTokenDetails"))
	for detail := range details.each() {
		percent, _ := detail.Get("percentageOfPrompt").Number()
		if string(detail.Get("label").Body()) == "Tool Definitions" && 0 < percent && percent <= 100 {
			return int64(math.Round(float64(input) * percent / 100))
		}
	}
	return 0
}

var multiplierSuffix = regexp.MustCompile(`[•·]\s*(\d{1,4}(?:[.,]\d{1,6})?)\s*[x×]\s*$`)

// multiplier reads the premium requests from display text such as "Claude Opus 4.5 • 3x".
func multiplier(details string) (float64, bool) {
	match := multiplierSuffix.FindStringSubmatch(details)
	if match == nil {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1), 64)
	return n, err == nil
}
