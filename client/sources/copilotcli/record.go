package copilotcli

import (
	"bytes"
	"math"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// A record is the account of one model call, which recent versions write.
type record struct {
	call *chroniclev1.ModelCall
	// session is the one that made the call. In a fork's copied turns it is the parent.
	session rawjson.String
	// key is the same wherever the record is repeated. It is nil if the record has none.
	key        []byte
	toolTokens int64
}

func readRecord(usage rawjson.Object, bySubagent bool) record {
	accounting := usage.Get("accounting")
	r := record{
		session:    accounting.Get("sourceSessionId").Body(),
		toolTokens: extract.OrZero(extract.Tokens(usage.Get("toolTokenCount"))),
		call: &chroniclev1.ModelCall{
			Id:           extract.Label(accounting.Get("usageId")),
			Model:        extract.Model(extract.Label(usage.Get("model"))),
			RequestCount: 1,
			BySubagent:   bySubagent || len(usage.Get("parentToolCallId").Body()) > 0,
			Compaction:   bytes.Contains(usage.Get("interactionType"), []byte("compaction")),
			OwnProvider:  usage.Get("isByok").IsTrue(),
		},
	}
	if sequence := accounting.Get("sequence"); sequence != nil && len(r.session)+len(sequence) < limits.Line {
		r.key = slices.Concat[[]byte](r.session, []byte("#"), sequence)
	}

	figures := readUsage(usage)
	// Every call states its model's multiplier, but only one that a person started is charged it.
	if multiplier, by := extract.Requests(usage.Get("cost")), usage.Get("initiator").Body(); multiplier != nil && len(by) > 0 {
		if string(by) != "user" || r.call.BySubagent {
			*multiplier = 0
		}
		figures.PremiumRequests = multiplier
	}
	if known(figures) {
		r.call.Usage, r.call.Basis = figures, chroniclev1.UsageBasis_USAGE_BASIS_CALL
	}
	return r
}

// readUsage reads the counters that records, compactions and shutdowns spell alike.
func readUsage(usage rawjson.Object) *chroniclev1.Usage {
	return &chroniclev1.Usage{
		InputTokens:      extract.Tokens(usage.Get("inputTokens")),
		OutputTokens:     extract.Tokens(usage.Get("outputTokens")),
		CacheReadTokens:  extract.Tokens(usage.Get("cacheReadTokens")),
		CacheWriteTokens: extract.Tokens(usage.Get("cacheWriteTokens")),
		NanoAiu:          extract.NanoAIU(usage.Get("copilotUsage").Get("totalNanoAiu")),
	}
}

func known(u *chroniclev1.Usage) bool {
	return u != nil && (u.InputTokens != nil || u.OutputTokens != nil || u.CacheReadTokens != nil ||
		u.CacheWriteTokens != nil || u.NanoAiu != nil || u.PremiumRequests != nil)
}

// addCall appends a model call. In a turn that is close to the limit on calls, it is folded into an
// earlier call to the same model, so that the turn's total stays whole.
func addCall(calls []*chroniclev1.ModelCall, call *chroniclev1.ModelCall) []*chroniclev1.ModelCall {
	if len(calls) < limits.TurnItems-2*maxShares {
		return append(calls, call)
	}
	into := calls[len(calls)-1]
	for _, earlier := range slices.Backward(calls) {
		if earlier.Model == call.Model {
			into = earlier
			break
		}
	}
	if into.Model != call.Model && len(calls) < limits.TurnItems {
		return append(calls, call)
	}
	into.Id = ""
	fold(into, call)
	if into.Basis == chroniclev1.UsageBasis_USAGE_BASIS_CALL {
		into.Basis = chroniclev1.UsageBasis_USAGE_BASIS_TURN
	}
	return calls
}

// fold adds one call's figures to another's.
func fold(into, call *chroniclev1.ModelCall) {
	into.RequestCount += min(call.RequestCount, math.MaxInt32-into.RequestCount)
	into.Basis = max(into.Basis, call.Basis)
	if into.Usage == nil {
		into.Usage = call.Usage
	} else if call.Usage != nil {
		addUsage(into.Usage, call.Usage)
	}
}

func addUsage(sum, u *chroniclev1.Usage) {
	sum.InputTokens = extract.Sum(sum.InputTokens, u.InputTokens)
	sum.OutputTokens = extract.Sum(sum.OutputTokens, u.OutputTokens)
	sum.CacheReadTokens = extract.Sum(sum.CacheReadTokens, u.CacheReadTokens)
	sum.CacheWriteTokens = extract.Sum(sum.CacheWriteTokens, u.CacheWriteTokens)
	sum.NanoAiu = extract.Sum(sum.NanoAiu, u.NanoAiu)
	sum.PremiumRequests = extract.Sum(sum.PremiumRequests, u.PremiumRequests)
}
