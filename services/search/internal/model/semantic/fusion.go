package semantic

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A session's score is the similarity of its closest turn, plus a bonus for its coverage: how much
// of the question's words it has, from 0 to 1, rare words counting for more. The bonus goes by the
// square, since one shared word is often chance and several are not. Both parts are absolute, unlike
// ranks, so the score can also say that nothing is related.
const (
	keywordWeight = 0.6
	// impliedSimilarity is the least that full coverage is taken to mean. It stands in for missing
	// vectors, and for what a model does not know, such as an identifier.
	impliedSimilarity = 0.35
	// closeToBest is the share of the best score that the other sessions need. The best counts
	// only up to convincing, so that one session with the very words does not hide those that mean the same.
	closeToBest, convincing = 0.6, 0.7
)

// A fusion scores sessions for one topic.
type fusion struct {
	// weights has each clause's share of the question.
	weights  []float64
	sessions map[store.Key]*candidate
	// clauses has those of each turn that has any.
	clauses map[store.TurnAddress]uint64
}

// A candidate is a session that may be related.
type candidate struct {
	// best is the turn to show.
	best      store.TurnAddress
	bestScore float64

	similarity float64
	// together is the coverage of its best single turn.
	together float64
	// turnsWith counts the turns that have each clause.
	turnsWith []int
	score     float64
}

// newFusion weighs the clauses by BM25's inverse frequency among the sessions that were searched.
// A word that none has weighs most, so that matching only the rest of a question counts for little.
func newFusion(found store.Occurrences, sessions int) *fusion {
	f := &fusion{sessions: map[store.Key]*candidate{}, clauses: make(map[store.TurnAddress]uint64, len(found.Turns))}
	var total float64
	for _, n := range found.Sessions {
		weight := math.Log(1 + (float64(max(0, sessions-n))+0.5)/(float64(n)+0.5))
		f.weights, total = append(f.weights, weight), total+weight
	}
	for i := range f.weights {
		f.weights[i] /= total
	}
	for _, o := range found.Turns {
		f.clauses[o.TurnAddress] = o.Clauses
		c := f.add(o.TurnAddress, 0)
		if c.turnsWith == nil {
			c.turnsWith = make([]int, len(f.weights))
		}
		c.together = max(c.together, f.coverage(o.Clauses))
		for rest := o.Clauses; rest != 0; rest &= rest - 1 {
			c.turnsWith[bits.TrailingZeros64(rest)]++
		}
	}
	return f
}

func (f *fusion) coverage(clauses uint64) (share float64) {
	for ; clauses != 0; clauses &= clauses - 1 {
		share += f.weights[bits.TrailingZeros64(clauses)]
	}
	return share
}

func fuse(similarity, coverage float64) float64 {
	return max(similarity, impliedSimilarity*coverage) + keywordWeight*coverage*coverage
}

// add takes a turn's similarity into account.
func (f *fusion) add(at store.TurnAddress, similarity float64) *candidate {
	c := f.sessions[at.Key]
	if c == nil {
		c = &candidate{best: at}
		f.sessions[at.Key] = c
	}
	c.similarity = max(c.similarity, similarity)
	if score := fuse(similarity, f.coverage(f.clauses[at])); score > c.bestScore {
		c.best, c.bestScore = at, score
	}
	return c
}

// likeliest returns up to n of the turns that pass a test, those with the most coverage first.
func (f *fusion) likeliest(found store.Occurrences, n int, test func(store.TurnAddress) bool) (wanted []store.TurnAddress) {
	turns := slices.DeleteFunc(slices.Clone(found.Turns), func(o store.Occurrence) bool { return !test(o.TurnAddress) })
	slices.SortStableFunc(turns, func(a, b store.Occurrence) int { return cmp.Compare(f.coverage(b.Clauses), f.coverage(a.Clauses)) })
	for _, o := range turns[:min(n, len(turns))] {
		wanted = append(wanted, o.TurnAddress)
	}
	return wanted
}

// threshold is the least score of a related session. The closest of n unrelated turns comes closer
// with the root of log n, as the largest of n normal values does; the constants put the threshold
// above that for about nine in ten of the benchmark's unanswerable tuning questions.
func threshold(turns int) float64 {
	const lowest, highest = 0.25, 0.37
	return min(max(0.09+0.07*math.Sqrt(2*math.Log(float64(turns))), lowest), highest)
}

// rank returns the related sessions, best first.
func (f *fusion) rank(turns int) (ranked []*candidate) {
	least := threshold(turns)
	var best float64
	for _, c := range f.sessions {
		// Words count both for being together in one turn, and for coming up again and again.
		var spread float64
		for i, n := range c.turnsWith {
			spread += f.weights[i] * float64(n) / (float64(n) + 0.5)
		}
		if c.score = fuse(c.similarity, (c.together+spread)/2); c.score >= least {
			ranked, best = append(ranked, c), max(best, c.score)
		}
	}
	ranked = slices.DeleteFunc(ranked, func(c *candidate) bool { return c.score < closeToBest*min(best, convincing) })
	slices.SortFunc(ranked, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.best.ID, b.best.ID), cmp.Compare(a.best.Owner, b.best.Owner))
	})
	return ranked
}
