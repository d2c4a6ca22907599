package pricing

import (
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// Terms is how a call is billed, as far as its log says. It depends on no price and no setting, so
// stores keep it: a change to what Meter returns is a change to their formats.
type Terms uint32

const (
	// tokensOnly and requestsOnly mark a turn whose scheme is the same whatever the plan.
	tokensOnly Terms = 1 << iota
	requestsOnly
	// early marks a turn from before AI credits.
	early
	// prompt marks the call that pays for a turn which recorded no premium requests.
	prompt
	// unbilled marks tokens whose cost is recorded nowhere, and zeroRecorded those said to have cost nothing.
	unbilled
	zeroRecorded
	ownProvider
	partial
	// The rest say which figures of the usage are known. Only a Line has them.
	knownInput
	knownOutput
	knownCacheRead
	knownCacheWrite
	knownNanoAIU
	knownPremiumRequests
)

// have reports whether the terms have any of some flags.
func (t Terms) have(flags Terms) bool { return t&flags != 0 }

func when(condition bool, flags Terms) Terms {
	if condition {
		return flags
	}
	return 0
}

// turnFacts is what the terms of one call depend on in the rest of its turn.
type turnFacts struct {
	terms Terms
	// billed is true if a call recorded credits, and covered if one did so with no tokens, and so for the others.
	billed, covered bool
	// payer is the index of the call that pays for the prompt, or -1.
	payer int
}

func factsOf(agentID string, turn *chroniclev1.Turn) turnFacts {
	calls := turn.GetModelCalls()
	f := turnFacts{payer: -1, billed: slices.ContainsFunc(calls, hasCredits)}
	f.covered = slices.ContainsFunc(calls, func(c *chroniclev1.ModelCall) bool { return hasCredits(c) && TokensOf(c.GetUsage()) == Tokens{} })
	requests := slices.ContainsFunc(calls, func(c *chroniclev1.ModelCall) bool { return c.GetUsage() != nil && c.GetUsage().PremiumRequests != nil })
	if !requests {
		f.payer = slices.IndexFunc(calls, func(c *chroniclev1.ModelCall) bool { return !c.GetBySubagent() && !c.GetCompaction() })
	}
	// The CLI logs premium requests under either scheme, but VS Code shows only the one in force.
	f.terms = when(agentID == agent.VSCode && requests && !f.billed, requestsOnly) |
		when(turn.GetTime().AsTime().Before(creditsBegan), requestsOnly|early) |
		when(slices.ContainsFunc(calls, (*chroniclev1.ModelCall).GetOwnProvider), tokensOnly)
	return f
}

func hasCredits(call *chroniclev1.ModelCall) bool { return call.GetUsage().GetNanoAiu() > 0 }

// termsOf returns the terms of the turn's call at an index.
func (f turnFacts) termsOf(index int, call *chroniclev1.ModelCall) Terms {
	terms := f.terms | when(index == f.payer, prompt)
	switch {
	case hasCredits(call) || f.covered || TokensOf(call.GetUsage()) == Tokens{}:
		return terms
	case call.GetUsage().NanoAiu != nil && !call.GetOwnProvider():
		return terms | when(!f.billed, zeroRecorded) // or else its cost is on another call
	}
	return terms | unbilled | when(call.GetOwnProvider(), ownProvider) | when(call.GetBasis() == chroniclev1.UsageBasis_USAGE_BASIS_PARTIAL, partial)
}
