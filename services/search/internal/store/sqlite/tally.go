package sqlite

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A tally collects the index's scores for single turns and clauses, by session.
type tally struct {
	clauses  int
	sessions map[int64]*sessionScores
	// rarities has the weight of each clause, which is known only after its turns have been counted.
	rarities []float64
	// last is the session of the last turn, and most often that of the next.
	last *sessionScores
}

// sessionScores is what one session's turns scored.
type sessionScores struct {
	pk int64
	// clauses has bit i set if the session has clause i.
	clauses uint64
	scores  []turnScore
	grade   int
	end     int64
}

type turnScore struct {
	turn   int64
	clause int
	score  float64
}

// add records that a turn has a clause, with a positive score. The clause after the last is the query's Whole.
func (t *tally) add(turn int64, clause int, score float64) {
	if pk := turn >> sessionShift; t.last == nil || t.last.pk != pk {
		if t.last = t.sessions[pk]; t.last == nil {
			t.last = &sessionScores{pk: pk, scores: make([]turnScore, 0, 8)}
			t.sessions[pk] = t.last
		}
	}
	if clause < t.clauses {
		t.last.clauses |= 1 << clause
	}
	t.last.scores = append(t.last.scores, turnScore{turn, clause, score})
}

// rank orders some of the sessions, once every score is in. It keeps only those with every clause, unless there is none.
func (t *tally) rank(sessions []*sessionScores) (ranked []*sessionScores, partial bool) {
	lacking := func(s *sessionScores) bool { return bits.OnesCount64(s.clauses) < t.clauses }
	ranked = slices.DeleteFunc(sessions, func(s *sessionScores) bool { return s.clauses == 0 })
	if complete := slices.DeleteFunc(slices.Clone(ranked), lacking); len(complete) > 0 {
		ranked = complete
	}
	for _, s := range ranked {
		for i := range s.scores {
			s.scores[i].score *= t.rarities[s.scores[i].clause]
		}
		// Scores within about 5% count as a tie, which the more recent session wins.
		s.grade = int(math.Floor(20 * math.Log(s.score()+math.SmallestNonzeroFloat32)))
	}
	slices.SortFunc(ranked, func(a, b *sessionScores) int {
		return cmp.Or(bits.OnesCount64(b.clauses)-bits.OnesCount64(a.clauses), b.grade-a.grade, cmp.Compare(b.end, a.end), cmp.Compare(a.pk, b.pk))
	})
	return ranked, len(ranked) > 0 && lacking(ranked[0])
}

// score favours words that are together in one turn over words spread through the session, and a
// session that keeps coming back to them over one that mentions them once.
func (s *sessionScores) score() float64 {
	var bestOfClause [64]float64
	var spread, together float64
	for _, ts := range s.scores {
		spread += max(0, ts.score-bestOfClause[ts.clause])
		bestOfClause[ts.clause] = max(bestOfClause[ts.clause], ts.score)
	}
	turns := 0
	s.eachTurn(func(_ int64, _ uint64, score float64) {
		turns++
		together = max(together, score)
	})
	return (together + spread) * (1 + 0.05*math.Log(float64(turns)))
}

// turns returns the turns to show for the session, as store.Hit describes.
func (s *sessionScores) turns() []int64 {
	var chosen []int64
	for shown := uint64(0); shown != s.clauses && len(chosen) < store.HitTurns; {
		var best struct {
			turn    int64
			clauses uint64
			score   float64
		}
		s.eachTurn(func(turn int64, clauses uint64, score float64) {
			clauses &= s.clauses &^ shown
			if cmp.Or(bits.OnesCount64(clauses)-bits.OnesCount64(best.clauses), cmp.Compare(score, best.score)) > 0 {
				best.turn, best.clauses, best.score = turn, clauses, score
			}
		})
		chosen, shown = append(chosen, best.turn), shown|best.clauses
	}
	return chosen
}

func (s *sessionScores) eachTurn(visit func(turn int64, clauses uint64, score float64)) {
	slices.SortFunc(s.scores, func(a, b turnScore) int { return cmp.Or(cmp.Compare(a.turn, b.turn), a.clause-b.clause) })
	var clauses uint64
	var score float64
	for i, ts := range s.scores {
		clauses, score = clauses|1<<ts.clause, score+ts.score
		if i+1 == len(s.scores) || s.scores[i+1].turn != ts.turn {
			visit(ts.turn, clauses, score)
			clauses, score = 0, 0
		}
	}
}
