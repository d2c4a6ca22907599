package copilotcli

import (
	"math"
	"slices"

	"github.com/chronicle/chronicle/client/sources/internal/apportion"
	"github.com/chronicle/chronicle/internal/logparse/extract"
)

// A currency is one of the two ways in which the same work is billed.
type currency int

const (
	nanoAIU currency = iota
	// premium is counted in millionths of a request, so that it divides exactly.
	premium
	currencies
)

const microPerRequest = 1e6

func micro(requests *float64) *int64 {
	if requests == nil {
		return nil
	}
	return new(int64(math.Round(*requests * microPerRequest)))
}

// A costShare is a share's cost in one currency.
type costShare struct {
	amount int64
	// recorded is true if the calls stated the amount, and charged if it is their part of a total.
	recorded, charged bool
	// weight is the share's part of what a shutdown says that its model cost.
	weight int64
}

func (c *costShare) record(amount *int64) {
	if amount != nil {
		c.amount, c.recorded = c.amount+*amount, true
	}
}

// A meter turns readings of a running cost into charges.
type meter struct {
	reading int64
	// next is the first stint that no charge covers.
	next int
	// live is true if the running process has given a reading.
	live    bool
	charges []charge
}

// A charge is the cost of the stints from first up to end.
type charge struct {
	first, end int
	amount     int64
}

func (m *meter) read(reading *int64, end int) {
	if reading == nil {
		return
	}
	amount := *reading - m.reading
	if amount < 0 { // a new count
		amount = *reading
	}
	m.charges = append(m.charges, charge{first: min(m.next, end-1), end: end, amount: amount})
	m.reading, m.next, m.live = *reading, end, true
}

// readFinal takes a shutdown's reading, which covers no stint before first.
func (m *meter) readFinal(reading *int64, first, end int, cumulative bool) {
	if !m.live && !cumulative {
		m.reading = 0
	}
	m.next = max(m.next, first)
	// A total that is below this run's own checkpoints is incomplete, and not a new count.
	if !m.live || extract.OrZero(reading) >= m.reading {
		m.read(reading, end)
	}
	m.next = end
}

func (l *ledger) addCheckpoint(e *event) {
	if len(l.stints) == 0 {
		l.stint(e)
	}
	l.cumulative, l.ended = true, true
	l.nanoAIU.read(extract.NanoAIU(e.data.Get("totalNanoAiu")), len(l.stints))
	l.premium.read(micro(extract.Requests(e.data.Get("totalPremiumRequests"))), len(l.stints))
}

// close divides the charges. That waits for the end, as shutdowns give the weights of the models.
func (l *ledger) close() {
	for in, m := range [currencies]*meter{nanoAIU: &l.nanoAIU, premium: &l.premium} {
		for _, c := range m.charges {
			l.divide(c.amount, currency(in), l.stints[c.first:c.end])
		}
		m.charges = nil
	}
}

func (l *ledger) divide(amount int64, in currency, stints []*stint) {
	var shares []*share
	for _, s := range stints {
		for _, sh := range s.shares {
			switch cost := &sh.cost[in]; {
			case cost.recorded && sh.recorded:
				return // records that state their cost are the whole account
			case cost.recorded && !cost.charged:
				amount, cost.charged = max(amount-cost.amount, 0), true
			case !cost.recorded && (in == nanoAIU || !sh.compaction):
				shares = append(shares, sh)
			}
		}
	}
	if len(shares) == 0 {
		if amount == 0 {
			return
		}
		last := stints[len(stints)-1]
		shares = append(shares, last.share(shareKey{model: l.model}, last.time))
	}

	weight := func(sh *share) int64 { return sh.messages }
	weighed := slices.ContainsFunc(shares, func(sh *share) bool { return sh.cost[in].weight > 0 })
	if weighed && in == nanoAIU {
		weight = func(sh *share) int64 { return sh.cost[in].weight }
	} else if in == premium {
		weight = premiumWeights(shares, weighed)
	}
	for i, part := range apportion.Among(amount, shares, weight) {
		cost := &shares[i].cost[in]
		cost.amount, cost.charged = cost.amount+part, true
	}
}

// premiumWeights divides a model's premium requests evenly among its turns: they are charged for each
// prompt, however many calls it took and whatever its subagents did.
func premiumWeights(shares []*share, weighed bool) func(*share) int64 {
	cost, prompts := map[string]int64{}, map[string]int64{}
	for _, sh := range shares {
		cost[sh.model] += sh.cost[premium].weight
		if !sh.bySubagent {
			prompts[sh.model]++
		}
	}
	return func(sh *share) int64 {
		switch {
		case weighed && prompts[sh.model] == 0:
			return sh.cost[premium].weight
		case sh.bySubagent:
			return 0
		case weighed:
			return cost[sh.model] / prompts[sh.model]
		}
		return 1
	}
}
