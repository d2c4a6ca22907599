package semantic

import (
	"math/bits"
	"strings"

	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
)

// keywords measures texts against the words of a question. Every measure is a share of the question,
// from 0 to 1, in which rare words count for more. So it means the same in any history, on either engine.
type keywords struct {
	// spellings has, for each clause, the terms of each way to match it, with a space on either side.
	spellings [][]string
	weights   []float64
}

// newKeywords weighs clauses by BM25's inverse frequency. counts says how many of the turns have each.
// A word that none has weighs most, so that matching only the rest of a question counts for little.
func newKeywords(clauses []query.Clause, counts []int, turns int) keywords {
	k := keywords{make([][]string, len(clauses)), make([]float64, len(clauses))}
	var total float64
	for i, clause := range clauses {
		for _, phrase := range clause.Any {
			k.spellings[i] = append(k.spellings[i], " "+strings.Join(phrase, " ")+" ")
		}
		k.weights[i] = query.Rarity(counts[i], turns)
		total += k.weights[i]
	}
	for i := range k.weights {
		k.weights[i] /= total
	}
	return k
}

// A tally is how often a text has each clause, and how many bytes of terms it has.
type tally struct {
	counts []int
	length int
}

// inTerms counts the clauses in terms, each of which is followed by a space.
func (k keywords) inTerms(terms string) tally {
	t := tally{make([]int, len(k.weights)), len(terms)}
	terms = " " + terms
	for i, spellings := range k.spellings {
		for _, spelling := range spellings {
			t.counts[i] = max(t.counts[i], strings.Count(terms, spelling))
		}
	}
	return t
}

func (k keywords) inText(analyzer *analysis.Analyzer, text string) tally {
	var terms analysis.Terms
	analyzer.Append(&terms, text)
	return k.inTerms(string(terms.Words) + analysis.Break + " " + string(terms.Extras))
}

// clauses has bit i set if the text has clause i.
func (t tally) clauses() (set uint64) {
	for i, n := range t.counts {
		if n > 0 {
			set |= 1 << i
		}
	}
	return set
}

// coverage is the share of the question that some clauses make up.
func (k keywords) coverage(clauses uint64) (share float64) {
	for ; clauses != 0; clauses &= clauses - 1 {
		share += k.weights[bits.TrailingZeros64(clauses)]
	}
	return share
}

// bm25 is a text's score, as a share of the most that any text could have.
func (k keywords) bm25(t tally, usualLength float64) (share float64) {
	const k1, b = 1.2, 0.75
	for i, n := range t.counts {
		share += k.weights[i] * float64(n) / (float64(n) + k1*(1-b+b*float64(t.length)/max(1, usualLength)))
	}
	return share
}

// recurrence is how much the words come up again and again, given the clauses of each of a session's turns.
func (k keywords) recurrence(turns []uint64) (share float64) {
	for i, weight := range k.weights {
		var n float64
		for _, clauses := range turns {
			n += float64(clauses >> i & 1)
		}
		share += weight * n / (n + 0.5)
	}
	return share
}
