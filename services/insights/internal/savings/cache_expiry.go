package savings

import (
	"fmt"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// cacheExpiry finds breaks after which a large context had to be written to the cache again.
func cacheExpiry(l *ledger) (*chroniclev1.Tip, bool) {
	const cacheLifetime, leastTokens, fewestBreaks = 5 * time.Minute, 40_000, 2
	var r replay
	var rewritten int64
	var spared, price float64
	for _, s := range l.sessions {
		for _, t := range s.turns {
			if t.first == 0 || t.first == t.end {
				continue
			}
			before, after := s.calls[t.first-1], s.calls[t.first]
			lost := min(before.Input(), after.Input()) - after.Cached
			wasCached := before.single && after.single && before.model == after.model && before.Cached+before.CacheWrite > 0
			if !wasCached || after.shrank || after.at.Sub(before.at) <= cacheLifetime || lost < leastTokens {
				continue
			}
			if gross := float64(lost-compactedTokens) * after.newRate(); gross > compactionAfter(before) {
				r.add(s, lost-compactedTokens, gross-compactionAfter(before))
				rewritten, spared, price = rewritten+lost, spared+gross, price+compactionAfter(before)
			}
		}
	}
	if r.cases < fewestBreaks {
		return nil, false
	}
	return r.finish(&chroniclev1.Tip{
		Title: "Compact before you step away",
		Finding: fmt.Sprintf("After %s of more than five minutes the prompt cache had expired, and %s tokens of context were paid for again at the full rate.",
			prose.Count(r.cases, "break"), prose.Tokens(rewritten)),
		Advice: fmt.Sprintf("Before a break in a long session, %s while the cache is still warm.", r.evidence().Agent().Compact),
	}, fmt.Sprintf("%s for %s tokens fewer to send again − %s for %s = %s",
		prose.Dollars(spared), prose.Tokens(r.tokens), prose.Dollars(price), prose.Count(r.cases, "compaction"), prose.Dollars(r.dollars))), true
}
