package store

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// hitTurns is the most turns in a Hit.
const hitTurns = 3

// A Tally ranks sessions from an engine's scores for single turns and clauses. S and T are the
// engine's own names for a session and a turn.
type Tally[S, T cmp.Ordered] struct {
	clauses  int
	sessions map[S]*Standing[S, T]
}

// A Standing is a session's place in a Tally.
type Standing[S, T cmp.Ordered] struct {
	Session S
	// Clauses has bit i set if the session has clause i.
	Clauses uint64

	scores []turnScore[T]
	grade  int
	end    int64
}

type turnScore[T cmp.Ordered] struct {
	turn   T
	clause int
	score  float64
}

// NewTally returns a tally for a query with so many clauses.
func NewTally[S, T cmp.Ordered](clauses int) *Tally[S, T] {
	return &Tally[S, T]{clauses: clauses, sessions: map[S]*Standing[S, T]{}}
}

// Add records that a turn has a clause, with a positive score. The clause after the last is the
// query's Whole.
func (t *Tally[S, T]) Add(session S, turn T, clause int, score float64) {
	standing := t.sessions[session]
	if standing == nil {
		standing = &Standing[S, T]{Session: session}
		t.sessions[session] = standing
	}
	if clause < t.clauses {
		standing.Clauses |= 1 << clause
	}
	standing.scores = append(standing.scores, turnScore[T]{turn, clause, score})
}

// Sessions returns every session that has been added.
func (t *Tally[S, T]) Sessions() []S {
	sessions := make([]S, 0, len(t.sessions))
	for session := range t.sessions {
		sessions = append(sessions, session)
	}
	return sessions
}

// Rank orders the sessions that have an end time in ends, which leaves out those that the caller
// may not see. It keeps only the ones with every clause, unless there is none.
func (t *Tally[S, T]) Rank(ends map[S]int64) (ranked []*Standing[S, T], partial bool) {
	for session, end := range ends {
		if standing := t.sessions[session]; standing != nil && standing.Clauses != 0 {
			standing.end = end
			ranked = append(ranked, standing)
		}
	}
	lacking := func(s *Standing[S, T]) bool { return bits.OnesCount64(s.Clauses) < t.clauses }
	if complete := slices.DeleteFunc(slices.Clone(ranked), lacking); len(complete) > 0 {
		ranked = complete
	}
	for _, standing := range ranked {
		// Scores within about 5% count as a tie, which the more recent session wins.
		standing.grade = int(math.Floor(20 * math.Log(standing.score()+math.SmallestNonzeroFloat32)))
	}
	slices.SortFunc(ranked, func(a, b *Standing[S, T]) int {
		return cmp.Or(bits.OnesCount64(b.Clauses)-bits.OnesCount64(a.Clauses), b.grade-a.grade, cmp.Compare(b.end, a.end), cmp.Compare(a.Session, b.Session))
	})
	return ranked, len(ranked) > 0 && lacking(ranked[0])
}

// score favours words that are together in one turn over words spread through the session, and a
// session that keeps coming back to them over one that mentions them once.
func (s *Standing[S, T]) score() float64 {
	var bestOfClause [64]float64
	var spread, together float64
	for _, ts := range s.scores {
		spread += max(0, ts.score-bestOfClause[ts.clause])
		bestOfClause[ts.clause] = max(bestOfClause[ts.clause], ts.score)
	}
	turns := 0
	s.eachTurn(func(_ T, _ uint64, score float64) {
		turns++
		together = max(together, score)
	})
	return (together + spread) * (1 + 0.05*math.Log(float64(turns)))
}

// Turns returns the turns to show for the session, as Hit.Turns describes.
func (s *Standing[S, T]) Turns() []T {
	var chosen []T
	for shown := uint64(0); shown != s.Clauses && len(chosen) < hitTurns; {
		var best struct {
			turn    T
			clauses uint64
			score   float64
		}
		s.eachTurn(func(turn T, clauses uint64, score float64) {
			clauses &= s.Clauses &^ shown
			if cmp.Or(bits.OnesCount64(clauses)-bits.OnesCount64(best.clauses), cmp.Compare(score, best.score)) > 0 {
				best.turn, best.clauses, best.score = turn, clauses, score
			}
		})
		chosen, shown = append(chosen, best.turn), shown|best.clauses
	}
	return chosen
}

func (s *Standing[S, T]) eachTurn(visit func(turn T, clauses uint64, score float64)) {
	slices.SortFunc(s.scores, func(a, b turnScore[T]) int { return cmp.Or(cmp.Compare(a.turn, b.turn), a.clause-b.clause) })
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
