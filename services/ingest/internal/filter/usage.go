package filter

import (
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/internal/session/usage"
)

// No call, nor any turn's total, comes near these.
const (
	mostTokens          = 1e11
	mostNanoAIU         = 1e16
	mostPremiumRequests = 1e6
)

// dropImpossible makes unknown any figure that is negative, not a number or absurd.
func dropImpossible(u *chroniclev1.Usage) {
	if u == nil {
		return
	}
	for _, tokens := range []**int64{&u.InputTokens, &u.OutputTokens, &u.CacheReadTokens, &u.CacheWriteTokens} {
		dropBeyond(tokens, mostTokens)
	}
	dropBeyond(&u.NanoAiu, mostNanoAIU)
	dropBeyond(&u.PremiumRequests, mostPremiumRequests)
}

func dropBeyond[T int64 | float64](figure **T, most T) {
	if possible := *figure == nil || **figure >= 0 && **figure <= most; !possible {
		*figure = nil
	}
}

// foldModelCalls keeps a turn's list of calls within the limit without losing any usage, by
// adding the calls past it into one total for each model.
func foldModelCalls(calls []*chroniclev1.ModelCall) []*chroniclev1.ModelCall {
	if len(calls) <= limits.TurnItems {
		return calls
	}
	const mostModels = 100
	kept := calls[: limits.TurnItems-mostModels-1 : limits.TurnItems-mostModels-1]
	totals := map[string]*chroniclev1.ModelCall{}
	for _, call := range calls[len(kept):] {
		model := call.GetModel()
		if totals[model] == nil && len(totals) >= mostModels {
			model = ""
		}
		if totals[model] == nil {
			totals[model] = &chroniclev1.ModelCall{Model: model, Time: call.GetTime(), Basis: chroniclev1.UsageBasis_USAGE_BASIS_TURN, OwnProvider: call.GetOwnProvider()}
			kept = append(kept, totals[model])
		}
		totals[model].Usage = usage.Add(totals[model].GetUsage(), call.GetUsage())
		totals[model].RequestCount += max(1, call.GetRequestCount())
	}
	return kept
}
