package pricing

import (
	"math"
	"slices"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/agent"
)

const nanoAIUPerDollar = 1e11

// creditsBegan is when Copilot went from premium requests to AI credits.
var creditsBegan = time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)

// A Scheme is a way of billing.
type Scheme int

// The schemes.
const (
	// ByToken charges for tokens, in AI credits or on the person's own provider's bill.
	ByToken Scheme = iota
	// PremiumRequests charges for each prompt, whatever its size.
	PremiumRequests
)

// A Charge is what one model call cost.
type Charge struct {
	Call *chroniclev1.ModelCall
	// Usage is the call's, with the estimate filled in. It must not be changed.
	Usage   *chroniclev1.Usage
	Dollars float64
	// Estimated is true if Dollars comes from the price table.
	Estimated bool
	// Partial is true if that estimate is from only some of the tokens.
	Partial bool
	// Unpriced is true if the call used something whose cost is unknown.
	Unpriced bool
}

// A Bill is what a turn cost.
type Bill struct {
	Scheme Scheme
	// Charges has one charge for each model call, in order.
	Charges []Charge
}

// Dollars returns the bill's total.
func (b Bill) Dollars() float64 {
	total := 0.0
	for _, charge := range b.Charges {
		total += charge.Dollars
	}
	return total
}

// Bill prices a turn of a session.
func (t *Table) Bill(session *chroniclev1.Session, turn *chroniclev1.Turn) Bill {
	bill := Bill{Scheme: t.scheme(session, turn), Charges: make([]Charge, len(turn.GetModelCalls()))}
	for i, call := range turn.GetModelCalls() {
		bill.Charges[i] = Charge{Call: call, Usage: call.GetUsage()}
	}
	if bill.Scheme == PremiumRequests {
		t.chargePrompt(bill.Charges, turn.GetTime().AsTime())
	} else {
		t.chargeTokens(bill.Charges)
	}
	return bill
}

func (t *Table) scheme(session *chroniclev1.Session, turn *chroniclev1.Turn) Scheme {
	if slices.ContainsFunc(turn.GetModelCalls(), (*chroniclev1.ModelCall).GetOwnProvider) {
		return ByToken
	}
	// The CLI logs premium requests under either scheme, but VS Code shows only the one in force.
	showsRequests := session.GetAgent() == agent.VSCode && slices.ContainsFunc(turn.GetModelCalls(), hasRequests) && !slices.ContainsFunc(turn.GetModelCalls(), hasCredits)
	if t.annual || showsRequests || turn.GetTime().AsTime().Before(creditsBegan) {
		return PremiumRequests
	}
	return ByToken
}

func hasRequests(call *chroniclev1.ModelCall) bool {
	return call.GetUsage() != nil && call.GetUsage().PremiumRequests != nil
}

func hasCredits(call *chroniclev1.ModelCall) bool { return call.GetUsage().GetNanoAiu() > 0 }

func (t *Table) chargeTokens(charges []Charge) {
	// A cost that is recorded apart from any tokens is that of the turn's other calls.
	covered := slices.ContainsFunc(charges, func(c Charge) bool { return hasCredits(c.Call) && TokensOf(c.Usage) == Tokens{} })
	billed := slices.ContainsFunc(charges, func(c Charge) bool { return hasCredits(c.Call) })
	for i := range charges {
		c := &charges[i]
		tokens := TokensOf(c.Usage)
		if hasCredits(c.Call) || covered || tokens == (Tokens{}) {
			c.Dollars = float64(max(0, c.Usage.GetNanoAiu())) / nanoAIUPerDollar
			continue
		}
		recordedZero := c.Usage.NanoAiu != nil && !c.Call.GetOwnProvider()
		if recordedZero && billed { // its cost is on another call
			continue
		}
		rates, ok := t.Rates(c.Call.GetModel(), c.Call)
		if c.Unpriced = !ok || recordedZero; c.Unpriced {
			continue
		}
		nano := min(math.Round(rates.Of(tokens)*nanoAIUPerDollar), math.MaxInt64/2)
		c.Dollars, c.Estimated = nano/nanoAIUPerDollar, true
		c.Partial = c.Call.GetBasis() == chroniclev1.UsageBasis_USAGE_BASIS_PARTIAL
		if !c.Call.GetOwnProvider() { // another provider bills dollars, never credits
			c.Usage = copyOf(c.Usage)
			c.Usage.NanoAiu = new(int64(nano))
		}
	}
}

// chargePrompt charges the premium requests that were recorded or, failing that, one prompt to the turn's main model.
func (t *Table) chargePrompt(charges []Charge, at time.Time) {
	recorded := false
	for i := range charges {
		c := &charges[i]
		recorded = recorded || hasRequests(c.Call)
		if requests := c.Usage.GetPremiumRequests(); requests > 0 {
			c.Dollars = requests * t.PremiumRequest()
		}
	}
	main := slices.IndexFunc(charges, func(c Charge) bool { return !c.Call.GetBySubagent() && !c.Call.GetCompaction() })
	if recorded || main < 0 {
		return
	}
	c := &charges[main]
	multiplier, ok := t.Multiplier(c.Call.GetModel(), at)
	if c.Unpriced = !ok; ok {
		c.Dollars, c.Estimated, c.Usage = multiplier*t.PremiumRequest(), true, copyOf(c.Usage)
		c.Usage.PremiumRequests = &multiplier
	}
}

// Multiplier returns the premium requests that one prompt to a model cost at a time, if that is known.
func (t *Table) Multiplier(name string, at time.Time) (float64, bool) {
	multiplier := t.model(name).AnnualMultiplier
	if at.Before(creditsBegan) {
		multiplier = t.model(name).Multiplier
	}
	if multiplier == nil {
		return 0, false
	}
	return *multiplier, true
}

// copyOf is a shallow copy, which costs a fraction of proto.Clone.
func copyOf(u *chroniclev1.Usage) *chroniclev1.Usage {
	if u == nil {
		return &chroniclev1.Usage{}
	}
	return &chroniclev1.Usage{
		InputTokens: u.InputTokens, OutputTokens: u.OutputTokens, CacheReadTokens: u.CacheReadTokens, CacheWriteTokens: u.CacheWriteTokens,
		NanoAiu: u.NanoAiu, PremiumRequests: u.PremiumRequests,
	}
}
