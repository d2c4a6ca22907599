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
	mostNanoDollars     = 1e14
	mostPremiumRequests = 1e6
)

// dropImpossible makes unknown any figure that is negative, not a number or absurd.
func dropImpossible(call *chroniclev1.ModelCall) {
	dropBeyond(&call.NanoDollars, mostNanoDollars)
	call.HourCacheWriteTokens = min(max(0, call.GetHourCacheWriteTokens()), mostTokens)
	u := call.GetUsage()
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

// A rate is what calls must have in common to be priced as one.
type rate struct {
	model              string
	tier               chroniclev1.ServiceTier
	regional, recorded bool
}

// foldModelCalls keeps a turn's list of calls within the limit without losing any usage, by
// adding the calls past it into one total for each rate.
func foldModelCalls(calls []*chroniclev1.ModelCall) []*chroniclev1.ModelCall {
	if len(calls) <= limits.TurnItems {
		return calls
	}
	const mostRates = 99
	// The rates past that share two totals: of the calls with a recorded cost, and of those without.
	kept := calls[: limits.TurnItems-mostRates-2 : limits.TurnItems-mostRates-2]
	totals := map[rate]*chroniclev1.ModelCall{}
	for _, call := range calls[len(kept):] {
		r := rate{call.GetModel(), call.GetTier(), call.GetRegional(), call.NanoDollars != nil}
		if totals[r] == nil && len(totals) >= mostRates {
			r = rate{recorded: r.recorded}
		}
		total := totals[r]
		if total == nil {
			total = &chroniclev1.ModelCall{
				Model: r.model, Tier: r.tier, Regional: r.regional,
				Time: call.GetTime(), Basis: chroniclev1.UsageBasis_USAGE_BASIS_TURN, OwnProvider: call.GetOwnProvider(),
			}
			totals[r], kept = total, append(kept, total)
		}
		total.Usage = usage.Add(total.GetUsage(), call.GetUsage())
		total.RequestCount += max(1, call.GetRequestCount())
		total.HourCacheWriteTokens += call.GetHourCacheWriteTokens()
		if r.recorded {
			total.NanoDollars = new(total.GetNanoDollars() + call.GetNanoDollars())
		}
	}
	return kept
}
