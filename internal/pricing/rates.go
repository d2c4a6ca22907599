package pricing

import (
	"cmp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Rates are the prices of one token, in dollars.
type Rates struct{ Input, Cached, CacheWrite, Output float64 }

// Tokens are a call's tokens, split by the rate that each is charged at.
type Tokens struct{ Fresh, Cached, CacheWrite, Output int64 }

// TokensOf splits a usage, whose input includes the cache. No part is negative, whatever the counters say.
func TokensOf(u *chroniclev1.Usage) Tokens {
	t := Tokens{Cached: max(0, u.GetCacheReadTokens()), CacheWrite: max(0, u.GetCacheWriteTokens()), Output: max(0, u.GetOutputTokens())}
	t.Fresh = max(0, u.GetInputTokens()-t.Cached-t.CacheWrite)
	return t
}

// Input returns all the tokens that were sent.
func (t Tokens) Input() int64 { return t.Fresh + t.Cached + t.CacheWrite }

// Of returns the price of some tokens in dollars.
func (r Rates) Of(t Tokens) float64 {
	return float64(t.Fresh)*r.Input + float64(t.Cached)*r.Cached + float64(t.CacheWrite)*r.CacheWrite + float64(t.Output)*r.Output
}

// Times returns the rates multiplied by a factor.
func (r Rates) Times(factor float64) Rates {
	return Rates{r.Input * factor, r.Cached * factor, r.CacheWrite * factor, r.Output * factor}
}

// Rates returns what a model would charge for a call's tokens. It reports false if it has no token prices.
func (t *Table) Rates(name string, call *chroniclev1.ModelCall) (Rates, bool) {
	return t.rates(name, sizeOf(call))
}

// sizeOf returns the input tokens of a single request. A total says nothing of any one, and gives zero.
func sizeOf(call *chroniclev1.ModelCall) int64 {
	if basis := call.GetBasis(); basis == chroniclev1.UsageBasis_USAGE_BASIS_CALL || basis == chroniclev1.UsageBasis_USAGE_BASIS_TURN && call.GetRequestCount() == 1 {
		return call.GetUsage().GetInputTokens()
	}
	return 0
}

func (t *Table) rates(name string, size int64) (Rates, bool) {
	m := t.model(name)
	p := m.Tokens
	if p == nil {
		return Rates{}, false
	}
	if long := m.LongContext; long != nil && size > long.Above {
		p = &long.tokenPrices
	}
	return Rates{*p.Input, *cmp.Or(p.Cached, p.Input), *cmp.Or(p.CacheWrite, p.Input), *p.Output}.Times(1e-6), true
}
