package savings

import (
	"cmp"
	"slices"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/services/insights/internal/history"
)

// A ledger is a history with a price on every call.
type ledger struct {
	prices   *pricing.Table
	sessions []*session
}

type session struct {
	*chroniclev1.Session
	turns []*turn
	// calls are the main agent's calls that were billed by the token, in order.
	calls   []call
	dollars float64
}

type turn struct {
	*chroniclev1.Turn
	bill pricing.Bill
	// first and end bound its part of the session's calls.
	first, end int
}

// A call is a model call, or a total of several, with the rates that it was really charged.
type call struct {
	pricing.Tokens
	rates pricing.Rates
	model string
	at    time.Time
	// single is true for one request, whose input is then the size of the context.
	single   bool
	requests int
	// shrank is true if the context was compacted or cleared just before it.
	shrank bool
	// carry is for this call and the rest, up to the next that shrank.
	carry carry
}

// A carry is what one token costs by staying in the context for some requests.
type carry struct {
	rate     float64
	requests int
}

func (c carry) plus(rate float64, requests int) carry {
	return carry{c.rate + rate*float64(requests), c.requests + requests}
}

func newLedger(h history.History, prices *pricing.Table) *ledger {
	l := &ledger{prices: prices}
	for _, logged := range h {
		s := &session{Session: logged.GetSession()}
		compacted := false
		for _, t := range logged.GetTurns() {
			priced := &turn{Turn: t, bill: prices.Bill(s.Session, t), first: len(s.calls)}
			for _, charge := range priced.bill.Charges {
				if c, ok := l.callOf(charge, priced); ok {
					c.shrank, compacted = compacted || s.shrinksTo(c), false
					s.calls = append(s.calls, c)
				}
			}
			// A compaction within a turn shows in the sizes of single calls, if the log has those.
			compacted = compacted || len(t.GetCompactions()) > 0 && !slices.ContainsFunc(s.calls[priced.first:], func(c call) bool { return c.shrank && c.single })
			priced.end = len(s.calls)
			s.turns, s.dollars = append(s.turns, priced), s.dollars+priced.bill.Dollars()
		}
		var later carry
		for i, c := range slices.Backward(s.calls) {
			s.calls[i].carry = later.plus(c.oldRate(), c.requests)
			if later = s.calls[i].carry; c.shrank {
				later = carry{}
			}
		}
		l.sessions = append(l.sessions, s)
	}
	return l
}

func (l *ledger) callOf(charge pricing.Charge, t *turn) (call, bool) {
	logged, tokens := charge.Call, pricing.TokensOf(charge.Call)
	if t.bill.Scheme != pricing.ByToken || logged.GetBySubagent() || logged.GetCompaction() || charge.Dollars == 0 || tokens.Input() == 0 {
		return call{}, false
	}
	rates, ok := l.prices.Rates(logged.GetModel(), logged)
	if !ok || rates.Of(tokens) == 0 {
		return call{}, false
	}
	c := call{Tokens: tokens, model: logged.GetModel(), at: cmp.Or(logged.GetTime(), t.GetTime()).AsTime(), requests: 1}
	// A discount lowers the saving too. A cost above the list price is for tokens that the log lacks.
	c.rates = rates.Times(min(1, charge.Dollars/rates.Of(tokens)))
	if c.single = logged.GetBasis() == chroniclev1.UsageBasis_USAGE_BASIS_CALL; !c.single && logged.GetBasis() != chroniclev1.UsageBasis_USAGE_BASIS_PARTIAL {
		c.requests = max(1, int(logged.GetRequestCount()))
	}
	return c, true
}

// shrinksTo reports whether a call's context is less than 70% of the one before.
func (s *session) shrinksTo(c call) bool {
	if len(s.calls) == 0 {
		return false
	}
	before := s.calls[len(s.calls)-1]
	return c.single && before.single && 10*c.Input() < 7*before.Input()
}

// newRate is what the call paid for a token that the model had not seen.
func (c call) newRate() float64 {
	if c.CacheWrite > 0 {
		return c.rates.OfWrites(c.Tokens) / float64(c.CacheWrite)
	}
	return c.rates.Input
}

// oldRate is what the call paid for a token that was already in the context.
func (c call) oldRate() float64 {
	switch {
	case !c.single:
		return c.inputDollars() / float64(c.Input())
	case 2*c.Cached >= c.Input():
		return c.rates.Cached
	}
	return c.newRate()
}

func (c call) inputDollars() float64 { return c.rates.Of(c.Tokens) - float64(c.Output)*c.rates.Output }

// carryFrom is what an old token cost in the calls from i on, until the context shrank.
func (s *session) carryFrom(i int) carry {
	if i >= len(s.calls) || s.calls[i].shrank {
		return carry{}
	}
	return s.calls[i].carry
}
