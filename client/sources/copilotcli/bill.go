package copilotcli

import (
	"cmp"
	"math"
	"slices"

	"github.com/chronicle/chronicle/client/sources/internal/apportion"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
)

// bill gives a turn the usage that the ledger holds for it, and forgets that.
func (l *ledger) bill(t *chroniclev1.Turn, index int) {
	records := len(t.ModelCalls)
	for len(l.stints) > 0 && l.stints[0].turn <= index {
		s := l.stints[0]
		l.stints[0], l.stints = nil, l.stints[1:]
		t.ToolDefinitionTokens = cmp.Or(t.ToolDefinitionTokens, s.toolTokens)
		for _, sh := range s.shares {
			if sh.recorded {
				sh.chargeRecords(t.ModelCalls[:records])
			} else if call := sh.call(); call.Model != "" || call.Usage != nil {
				t.ModelCalls = mergeCall(t.ModelCalls, records, call)
			}
		}
	}
}

// mergeCall keeps to one call for each model and basis, from index first on.
func mergeCall(calls []*chroniclev1.ModelCall, first int, call *chroniclev1.ModelCall) []*chroniclev1.ModelCall {
	for _, c := range calls[first:] {
		if c.Model == call.Model && c.Basis == call.Basis && c.BySubagent == call.BySubagent && !c.Compaction && !call.Compaction {
			fold(c, call)
			return calls
		}
	}
	return addCall(calls, call)
}

func (sh *share) call() *chroniclev1.ModelCall {
	usage := &chroniclev1.Usage{}
	addUsage(usage, &sh.usage)
	usage.NanoAiu, usage.PremiumRequests = nil, nil
	for in, cost := range sh.cost {
		if cost.recorded || cost.charged {
			addCost(usage, currency(in), cost.amount)
		}
	}
	call := &chroniclev1.ModelCall{
		Time:         extract.Timestamp(sh.time),
		Model:        sh.model,
		Basis:        sh.basis,
		RequestCount: int32(min(sh.requests, math.MaxInt32)),
		BySubagent:   sh.bySubagent,
		Compaction:   sh.compaction,
	}
	if sh.basis == chroniclev1.UsageBasis_USAGE_BASIS_UNSPECIFIED { // no shutdown covered it
		call.RequestCount = int32(sh.messages)
		if sh.silent < sh.messages {
			usage.OutputTokens = new(sh.output)
		}
		if known(usage) {
			call.Basis = chroniclev1.UsageBasis_USAGE_BASIS_PARTIAL
		}
	}
	if known(usage) {
		call.Usage = usage
	}
	return call
}

// chargeRecords puts on a share's recorded calls the cost that their records did not state.
func (sh *share) chargeRecords(calls []*chroniclev1.ModelCall) {
	if !sh.cost[nanoAIU].charged && !sh.cost[premium].charged {
		return
	}
	own := slices.DeleteFunc(slices.Clone(calls), func(c *chroniclev1.ModelCall) bool {
		return c.Model != sh.model || c.BySubagent != sh.bySubagent
	})
	if len(own) == 0 {
		return
	}
	for _, call := range own {
		if call.Usage == nil {
			call.Usage, call.Basis = &chroniclev1.Usage{}, chroniclev1.UsageBasis_USAGE_BASIS_PARTIAL
		}
	}
	if cost := sh.cost[nanoAIU]; cost.charged {
		size := func(c *chroniclev1.ModelCall) int64 { return c.Usage.GetInputTokens() }
		for i, part := range apportion.Among(cost.amount, own, size) {
			addCost(own[i].Usage, nanoAIU, part)
		}
	}
	if cost := sh.cost[premium]; cost.charged {
		addCost(own[0].Usage, premium, cost.amount)
		for _, call := range own[1:] {
			addCost(call.Usage, premium, 0)
		}
	}
}

func addCost(usage *chroniclev1.Usage, in currency, amount int64) {
	if in == nanoAIU {
		usage.NanoAiu = new(usage.GetNanoAiu() + amount)
	} else {
		usage.PremiumRequests = new(usage.GetPremiumRequests() + float64(amount)/microPerRequest)
	}
}
