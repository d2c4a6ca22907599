package prompt

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

const (
	// signatureTerms is how many of a text's terms it is filed under. Texts that share most of
	// their terms all but always share one of the few with the lowest hashes.
	signatureTerms = 4
	// candidates is how many groups are tried under one term, which keeps the work linear.
	candidates = 16
)

// Cluster groups items that say the same: those whose shared terms are at least the given part of
// the terms that either has. Groups and their members keep the order of the items.
func Cluster[T any](items []T, terms func(T) []string, likeness float64) [][]T {
	var groups [][]T
	var leaders [][]string
	filed := map[uint64][]int{}
	var hashes []uint64
	for _, item := range items {
		own := terms(item)
		hashes = hashes[:0]
		for _, term := range own {
			hashes = append(hashes, xxhash.Sum64String(term))
		}
		slices.Sort(hashes)
		signature := hashes[:min(len(hashes), signatureTerms)]

		group := -1
		for _, hash := range signature {
			recent := filed[hash][max(0, len(filed[hash])-candidates):]
			if i := slices.IndexFunc(recent, func(g int) bool { return alike(own, leaders[g], likeness) }); i >= 0 {
				group = recent[i]
				break
			}
		}
		if group < 0 {
			group, groups, leaders = len(groups), append(groups, nil), append(leaders, own)
			for _, hash := range signature {
				filed[hash] = append(filed[hash], group)
			}
		}
		groups[group] = append(groups[group], item)
	}
	return groups
}

func alike(a, b []string, likeness float64) bool {
	if float64(min(len(a), len(b))) < likeness*float64(max(len(a), len(b))) {
		return false
	}
	shared := Shared(a, b)
	return float64(shared) >= likeness*float64(len(a)+len(b)-shared)
}
