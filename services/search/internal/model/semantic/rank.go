package semantic

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A session's score is the similarity of its closest passage, plus so much of each other measure. Every measure is
// absolute, unlike a rank, so the score can also say that nothing is related. docs/ask.md says how the weights were fitted.
const (
	bestTurnWeight, nextTurnWeight, recurrenceWeight = 0.42, 0.18, 0.2
	// verdictWeight applies to how far the reranker's verdict is above noVerdict. Below that it tells nothing apart.
	verdictWeight, noVerdict = 0.025, -5
	// lengthWeight applies to the log of the number of turns. A long session has some passage near to anything.
	lengthWeight = 0.055
	// impliedSimilarity is the least that having all the words is taken to mean. It stands in for missing
	// vectors, and for what a model does not know, such as an identifier.
	impliedSimilarity = 0.35
)

// closeToBest is the share of the best score that the other sessions need. The best counts
// only up to convincing, so that one session with the very words does not hide those that mean the same.
const closeToBest, convincing = 0.6, 0.7

// aboutAsClose is how much less a later session may score, and still be taken for the outcome.
const aboutAsClose = 0.15

// byWords is the part of a session's score that its words earn.
func (r *retrieval) byWords(s *session) float64 {
	var best, next, coverage float64
	for _, t := range s.turns {
		best, next, coverage = max(best, t.bm25), max(next, min(best, t.bm25)), max(coverage, r.words.coverage(t.has))
	}
	score := bestTurnWeight*best + nextTurnWeight*next + recurrenceWeight*s.recurrence
	// A topic has few words, and one of them is often shared by chance. So is it with any text, if words are all there is.
	if r.Question == "" || r.model == nil {
		score *= coverage
	}
	return score
}

// relatedness is a session's score before its length counts.
func (r *retrieval) relatedness(s *session) float64 {
	similarity, verdict := 0.0, float64(noVerdict)
	for _, p := range s.pieces {
		if similarity = max(similarity, p.similarity, impliedSimilarity*r.words.coverage(p.turn.has)); p.judged {
			verdict = max(verdict, p.verdict+p.fitness)
		}
	}
	return similarity + r.byWords(s) + verdictWeight*(verdict-noVerdict)
}

func (s *session) lengthPenalty() float64 {
	return lengthWeight * math.Log(float64(max(2, s.turns[0].Session.GetTurnCount()))/2)
}

func (s *session) end() time.Time { return s.turns[0].Session.GetEndTime().AsTime() }

func (r *retrieval) score(s *session) float64 { return r.relatedness(s) - s.lengthPenalty() }

// promise compares the passages of one session before they are read.
func (p *piece) promise() float64 {
	return p.similarity + 0.3*p.bm25 + 0.2*p.turn.bm25 + verdictWeight*p.fitness
}

// threshold is the least relatedness of a related session. The closest of n unrelated turns comes closer
// with the root of log n, as the largest of n normal values does; the constants put the threshold
// above that for about nine in ten of the benchmark's unanswerable tuning questions.
func threshold(turns int) float64 {
	const lowest, highest = 0.25, 0.37
	return min(max(0.11+0.07*math.Sqrt(2*math.Log(float64(turns))), lowest), highest)
}

// rank returns the related sessions, best first.
func (r *retrieval) rank(sessions []*session) (findings []Finding) {
	var best float64
	relatedness, scores := map[*session]float64{}, map[*session]float64{}
	for _, s := range sessions {
		relatedness[s] = r.relatedness(s)
		scores[s], best = relatedness[s]-s.lengthPenalty(), max(best, relatedness[s])
	}
	least := max(threshold(r.turns), closeToBest*min(best, convincing))
	sessions = slices.DeleteFunc(sessions, func(s *session) bool { return relatedness[s] < least })
	slices.SortFunc(sessions, func(a, b *session) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.turns[0].ID, b.turns[0].ID), cmp.Compare(a.turns[0].Owner, b.turns[0].Owner))
	})
	// "What did we end up with?" is answered by the last of the sessions that are about it.
	if len(sessions) > 0 && asksOutcome().MatchString(r.Question) {
		best := scores[sessions[0]]
		near := slices.IndexFunc(append(slices.Clone(sessions), nil), func(s *session) bool { return s == nil || scores[s] < best-aboutAsClose })
		slices.SortStableFunc(sessions[:near], func(a, b *session) int { return b.end().Compare(a.end()) })
	}
	for _, s := range sessions[:min(r.Limit, len(sessions))] {
		p := r.bestPiece(s)
		findings = append(findings, Finding{Placed: p.turn.Placed, Score: scores[s], Passage: r.quote(p), Second: r.quote(r.second(s, p))})
	}
	return findings
}
