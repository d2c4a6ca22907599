package pricing

import (
	"math"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

const (
	nanoAIUPerDollar = 1e11
	// nanoAIUPerNanoDollar follows from a credit's being a cent.
	nanoAIUPerNanoDollar = nanoAIUPerDollar / 1e9
	// largestCount is where an absurd figure stops, well short of overflow.
	largestCount = math.MaxInt64 / 2
)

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
	// PriceDate is the date of the list behind an estimate from tokens.
	PriceDate string
	// Partial is true if the estimate is a lower bound: it lacks some tokens, or the price of their speed.
	Partial bool
	// Unpriced is true if the call used something whose cost is unknown.
	Unpriced bool
}

// AddTo counts the charge, which is for so many requests, in a cost.
func (c Charge) AddTo(cost *chroniclev1.Cost, requests int32) {
	cost.Dollars += c.Dollars
	if c.Estimated {
		cost.EstimatedDollars += c.Dollars
		cost.Partial = cost.GetPartial() || c.Partial
	}
	if c.Unpriced {
		cost.UnpricedCalls += requests
	}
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
	facts := factsOf(session.GetAgent(), turn)
	bill := Bill{Scheme: t.scheme(facts.terms), Charges: make([]Charge, len(turn.GetModelCalls()))}
	for i, call := range turn.GetModelCalls() {
		kind := Kind{Model: call.GetModel(), Terms: facts.termsOf(i, call), Size: sizeOf(call)}
		if kind.Terms.have(inDollars) {
			bill.Charges[i] = Charge{Usage: call.GetUsage(), Dollars: float64(max(0, call.GetNanoDollars())) / 1e9}
		} else {
			bill.Charges[i] = t.charge(kind, call.GetUsage(), TokensOf(call), 1)
		}
		bill.Charges[i].Call = call
	}
	return bill
}

func (t *Table) scheme(terms Terms) Scheme {
	if !terms.have(tokensOnly) && (t.annual || terms.have(requestsOnly)) {
		return PremiumRequests
	}
	return ByToken
}

// charge prices some calls of one kind, from their total. Both a turn's bill and a team's come through here.
func (t *Table) charge(kind Kind, used *chroniclev1.Usage, tokens Tokens, calls float64) Charge {
	if t.scheme(kind.Terms) == PremiumRequests {
		return t.chargePrompts(kind, used, calls)
	}
	if !kind.Terms.have(unbilled | zeroRecorded) {
		return Charge{Usage: used, Dollars: float64(max(0, used.GetNanoAiu())) / nanoAIUPerDollar}
	}
	q, ok := t.quote(kind)
	if !ok || kind.Terms.have(zeroRecorded) {
		return Charge{Usage: used, Unpriced: true}
	}
	nano := min(math.Round(q.Of(tokens)*nanoAIUPerDollar), largestCount)
	if !kind.Terms.have(ownProvider) { // another provider bills dollars, never credits
		used = copyOf(used)
		used.NanoAiu = new(int64(nano))
	}
	return Charge{Usage: used, Dollars: nano / nanoAIUPerDollar, Estimated: true, PriceDate: q.date, Partial: q.lowerBound || kind.Terms.have(partial)}
}

// chargePrompts charges the premium requests that were recorded or, failing that, each prompt to its turn's main model.
func (t *Table) chargePrompts(kind Kind, used *chroniclev1.Usage, calls float64) Charge {
	if !kind.Terms.have(prompt) {
		if requests := used.GetPremiumRequests(); requests > 0 {
			return Charge{Usage: used, Dollars: requests * t.PremiumRequest()}
		}
		return Charge{Usage: used}
	}
	multiplier, ok := t.multiplier(kind.Model, kind.Terms.have(early))
	if !ok {
		return Charge{Usage: used, Unpriced: true}
	}
	used = copyOf(used)
	used.PremiumRequests = new(multiplier * calls)
	return Charge{Usage: used, Dollars: used.GetPremiumRequests() * t.PremiumRequest(), Estimated: true}
}

// Multiplier returns the premium requests that one prompt to a model cost at a time, if that is known.
func (t *Table) Multiplier(name string, at time.Time) (float64, bool) {
	return t.multiplier(name, at.Before(creditsBegan))
}

func (t *Table) multiplier(name string, beforeCredits bool) (float64, bool) {
	multiplier := t.lookUp(name).copilot.AnnualMultiplier
	if beforeCredits {
		multiplier = t.lookUp(name).copilot.Multiplier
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
		NanoAiu: u.NanoAiu, PremiumRequests: u.PremiumRequests, OutputUnderstated: u.OutputUnderstated,
	}
}
