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
	// rarities has the weight of each clause.
	rarities []float64
}

// sessionScores is what one session's turns scored.
type sessionScores struct {
	pk int64
	// clauses has bit i set if the session has clause i.
	clauses uint64
	// scores is sorted byTurn.
	scores []turnScore
	grade  int
	end    int64
}

type turnScore struct {
	turn   int64
	clause int
	score  float64
}

// addClause records the turns, in order, that have the next clause. The clause after the last is the query's Whole.
func (t *tally) addClause(turns []int64, rarity, strength float64) {
	clause := len(t.rarities)
	t.rarities = append(t.rarities, rarity)
	var s *sessionScores
	for _, turn := range turns {
		if pk := turn >> sessionShift; s == nil || s.pk != pk {
			if s = t.sessions[pk]; s == nil {
				s = &sessionScores{pk: pk, scores: make([]turnScore, 0, 8)}
				t.sessions[pk] = s
			}
		}
		if clause < t.clauses {
			s.clauses |= 1 << clause
		}
		s.scores = append(s.scores, turnScore{turn, clause, rarity * strength})
	}
}

// sortMatches must follow the last addClause.
func (t *tally) sortMatches() {
	for _, s := range t.sessions {
		slices.SortFunc(s.scores, byTurn)
	}
}

// setStrength changes the strength of a match. It ignores one that was never added.
func (t *tally) setStrength(turn int64, clause int, strength float64) {
	if s := t.sessions[turn>>sessionShift]; s != nil {
		if i, found := slices.BinarySearchFunc(s.scores, turnScore{turn: turn, clause: clause}, byTurn); found {
			s.scores[i].score = t.rarities[clause] * strength
		}
	}
}

func byTurn(a, b turnScore) int { return cmp.Or(cmp.Compare(a.turn, b.turn), a.clause-b.clause) }

// qualifying returns those of some sessions that have every clause or, if there is none, any clause.
func (t *tally) qualifying(sessions []*sessionScores) (kept []*sessionScores, partial bool) {
	lacking := func(s *sessionScores) bool { return bits.OnesCount64(s.clauses) < t.clauses }
	kept = slices.DeleteFunc(sessions, func(s *sessionScores) bool { return s.clauses == 0 })
	if complete := slices.DeleteFunc(slices.Clone(kept), lacking); len(complete) > 0 {
		kept = complete
	}
	return kept, len(kept) > 0 && lacking(kept[0])
}

func countMatches(sessions []*sessionScores) (n int) {
	for _, s := range sessions {
		n += len(s.scores)
	}
	return n
}

// sortByScore puts the sessions with more clauses first, and among equals those that score more.
func sortByScore(sessions []*sessionScores) {
	for _, s := range sessions {
		// Scores within about 5% count as a tie, which the more recent session wins.
		s.grade = int(math.Floor(20 * math.Log(s.score()+math.SmallestNonzeroFloat32)))
	}
	slices.SortFunc(sessions, func(a, b *sessionScores) int {
		return cmp.Or(bits.OnesCount64(b.clauses)-bits.OnesCount64(a.clauses), b.grade-a.grade, cmp.Compare(b.end, a.end), cmp.Compare(a.pk, b.pk))
	})
}

func (s *sessionScores) has(clause int) bool {
	return slices.ContainsFunc(s.scores, func(match turnScore) bool { return match.clause == clause })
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
