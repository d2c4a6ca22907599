package pricing

import (
	"cmp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// hourCacheFactor is Anthropic's price for a write to the one-hour cache, as a multiple of the input price.
const hourCacheFactor = 2

// Rates are the prices of one token, in dollars.
type Rates struct{ Input, Cached, CacheWrite, HourCacheWrite, Output float64 }

// Tokens are a call's tokens, split by the rate that each is charged at. HourCacheWrite is a part of CacheWrite.
type Tokens struct{ Fresh, Cached, CacheWrite, HourCacheWrite, Output int64 }

// TokensOf splits a call's usage, whose input includes the cache. No part is negative, whatever the counters say.
func TokensOf(call *chroniclev1.ModelCall) Tokens {
	u := call.GetUsage()
	t := Tokens{Cached: max(0, u.GetCacheReadTokens()), CacheWrite: max(0, u.GetCacheWriteTokens()), Output: max(0, u.GetOutputTokens())}
	t.Fresh = max(0, u.GetInputTokens()-t.Cached-t.CacheWrite)
	t.HourCacheWrite = min(max(0, call.GetHourCacheWriteTokens()), t.CacheWrite)
	return t
}

// Input returns all the tokens that were sent.
func (t Tokens) Input() int64 { return t.Fresh + t.Cached + t.CacheWrite }

// Of returns the price of some tokens in dollars.
func (r Rates) Of(t Tokens) float64 {
	return float64(t.Fresh)*r.Input + float64(t.Cached)*r.Cached + r.OfWrites(t) + float64(t.Output)*r.Output
}

// OfWrites returns the price of the cache writes alone.
func (r Rates) OfWrites(t Tokens) float64 {
	return float64(t.CacheWrite-t.HourCacheWrite)*r.CacheWrite + float64(t.HourCacheWrite)*r.HourCacheWrite
}

// Times returns the rates multiplied by a factor.
func (r Rates) Times(factor float64) Rates {
	return Rates{r.Input * factor, r.Cached * factor, r.CacheWrite * factor, r.HourCacheWrite * factor, r.Output * factor}
}

// Rates returns what a model would charge for a call's tokens. It reports false if it has no token prices.
func (t *Table) Rates(name string, call *chroniclev1.ModelCall) (Rates, bool) {
	q, ok := t.quote(Kind{Model: name, Terms: rateTerms(call), Size: sizeOf(call)})
	return q.Rates, ok
}

// sizeOf returns the input tokens of a single request. A total says nothing of any one, and gives zero.
func sizeOf(call *chroniclev1.ModelCall) int64 {
	if basis := call.GetBasis(); basis == chroniclev1.UsageBasis_USAGE_BASIS_CALL || basis == chroniclev1.UsageBasis_USAGE_BASIS_TURN && call.GetRequestCount() == 1 {
		return call.GetUsage().GetInputTokens()
	}
	return 0
}

// A quote is the rates of one kind of call.
type quote struct {
	Rates
	date string
	// lowerBound is true if the call paid for speed, at a price that is not listed.
	lowerBound bool
}

// quote uses the list of whoever bills the call. If that lacks the model, the other list is the best estimate.
func (t *Table) quote(kind Kind) (quote, bool) {
	e := t.lookUp(kind.Model)
	m := e.copilot
	if e.provider.Tokens != nil && (kind.Terms.have(ownProvider) || m.Tokens == nil) {
		m = e.provider
	}
	p := m.Tokens
	if p == nil {
		return quote{}, false
	}
	if long := m.LongContext; long != nil && kind.Size > long.Above {
		p = &long.tokenPrices
	}
	q := quote{Rates: p.rates(), date: m.date}
	apply := func(applies bool, factor *float64) (missing bool) {
		if applies && factor != nil {
			q.Rates = q.Times(*factor)
		}
		return applies && factor == nil
	}
	q.lowerBound = apply(kind.Terms.have(fast), m.Fast) || apply(kind.Terms.have(ultrafast), m.Ultrafast)
	apply(kind.Terms.have(flex), m.Flex)
	apply(kind.Terms.have(regional) || e.regional, m.Regional)
	return q, true
}

// rates gives cached tokens with no price of their own the price of input.
func (p *tokenPrices) rates() Rates {
	r := Rates{Input: *p.Input, Cached: *cmp.Or(p.Cached, p.Input), CacheWrite: *cmp.Or(p.CacheWrite, p.Input), Output: *p.Output}
	if r.HourCacheWrite = hourCacheFactor * r.Input; p.HourCacheWrite != nil {
		r.HourCacheWrite = *p.HourCacheWrite
	}
	return r.Times(1e-6)
}
