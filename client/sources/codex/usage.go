package codex

import (
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// The counters of a token count. Input includes the cache, and output the reasoning.
const (
	input = iota
	output
	cacheRead
	cacheWrite
	counters
)

var counterKeys = [counters]string{"input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens"}

func readCounters(counts rawjson.Value) (read [counters]*int64) {
	for key, v := range counts.Members() {
		if i := slices.Index(counterKeys[:], string(key)); i >= 0 {
			read[i] = extract.Tokens(v)
		}
	}
	return read
}

// addTokens counts what the running total grew by, since the same count is written more than once.
func (c *conversation) addTokens(info rawjson.Value) {
	total := readCounters(info.Get("total_token_usage"))
	if total[input] == nil || total[output] == nil {
		return
	}
	base := c.total
	for i, n := range total {
		c.total[i] = extract.OrZero(n)
	}
	if c.total == base {
		return
	}
	if c.itemized != nil {
		c.itemized = nil
		return
	}
	if c.total[input] < base[input] || c.total[output] < base[output] {
		base = [counters]int64{}
	}
	for i, n := range total {
		if n != nil {
			*n = max(*n-base[i], 0)
		}
	}
	// A fork can start from its parent's total without a copy of the counts that led to it.
	if last := readCounters(info.Get("last_token_usage")); (c.isFork || c.goesOn) && base[input] == 0 && last[input] != nil {
		total = last
	}
	if *total[input] == 0 && extract.OrZero(total[output]) == 0 {
		return
	}
	c.addCall("", total)
}

// addUsageRecord counts one response. Newer versions write such a record before each count, and it is the only
// trace of a compaction's tokens.
func (c *conversation) addUsageRecord(r *record) {
	id, used := r.label("response_id"), readCounters(r.payload.Get("usage"))
	if used[input] == nil || c.isAnothers(r) || id != "" && id == c.itemized.GetId() {
		return
	}
	c.itemized = c.addCall(id, used)
}

// tiers has the speeds by Codex's names for them.
var tiers = map[string]chroniclev1.ServiceTier{
	"priority": chroniclev1.ServiceTier_SERVICE_TIER_FAST, "fast": chroniclev1.ServiceTier_SERVICE_TIER_FAST,
	"ultrafast": chroniclev1.ServiceTier_SERVICE_TIER_ULTRAFAST, "flex": chroniclev1.ServiceTier_SERVICE_TIER_FLEX,
}

func (c *conversation) addCall(id string, used [counters]*int64) *chroniclev1.ModelCall {
	c.beginPending()
	call := &chroniclev1.ModelCall{
		Id: id, Model: c.model, Tier: c.tier, RequestCount: 1, OwnProvider: true, Basis: chroniclev1.UsageBasis_USAGE_BASIS_CALL,
		Usage: &chroniclev1.Usage{
			InputTokens: used[input], OutputTokens: used[output], CacheReadTokens: used[cacheRead], CacheWriteTokens: used[cacheWrite],
		},
	}
	c.AddCall(call)
	return call
}
