// Package usage adds up tokens and cost, keeping unknown apart from zero.
package usage

import chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"

// Add returns total with part added to it. It may change total, which may be nil, but never part.
// A figure stays absent until some part has it.
func Add(total, part *chroniclev1.Usage) *chroniclev1.Usage {
	if part == nil {
		return total
	}
	if total == nil {
		total = &chroniclev1.Usage{}
	}
	add(&total.InputTokens, part.InputTokens)
	add(&total.OutputTokens, part.OutputTokens)
	add(&total.CacheReadTokens, part.CacheReadTokens)
	add(&total.CacheWriteTokens, part.CacheWriteTokens)
	add(&total.NanoAiu, part.NanoAiu)
	add(&total.PremiumRequests, part.PremiumRequests)
	total.OutputUnderstated = total.OutputUnderstated || part.OutputUnderstated
	return total
}

func add[T int64 | float64](total **T, part *T) {
	if part == nil {
		return
	}
	if *total == nil {
		*total = new(T)
	}
	sum := **total + *part
	if sum >= **total { // a sum that would overflow stops growing
		**total = sum
	}
}
