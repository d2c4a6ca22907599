package sqlite

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

var weightedFrequency = fmt.Sprintf("frequency(turn_index, %g, %g, %g, %g)",
	document.Weights[document.Title], document.Weights[document.Prompt], document.Weights[document.Body], document.Weights[document.Extras])

// Search implements store.Store.
func (s *Store) Search(ctx context.Context, q query.Query, f store.Filter, offset, limit int) (ranking store.Ranking, err error) {
	err = transact(ctx, s.reader, func(t *txn) error {
		scores, err := t.score(q, f)
		if err != nil {
			return err
		}
		sessions, err := t.allowed(scores, f)
		if err != nil {
			return err
		}
		ranked, partial := scores.rank(sessions)
		ranking = store.Ranking{Total: len(ranked), Partial: partial}
		for _, session := range ranked[min(offset, len(ranked)):min(offset+limit, len(ranked))] {
			hit, err := t.hit(session)
			if err != nil {
				return err
			}
			ranking.Hits = append(ranking.Hits, hit)
		}
		return nil
	})
	return ranking, err
}

// score asks the index once for each clause, since the clauses may be in different turns.
func (t *txn) score(q query.Query, f store.Filter) (*tally, error) {
	model, err := t.bm25()
	if err != nil {
		return nil, err
	}
	scores := &tally{clauses: len(q.Clauses), sessions: map[int64]*sessionScores{}}
	clauses := q.Clauses
	if len(q.Whole) > 0 {
		clauses = append(slices.Clone(clauses), query.Clause{Any: []query.Phrase{q.Whole}})
	}
	for i, clause := range clauses {
		var id int64
		var frequency float64
		tables, where := matching(clause, f)
		turns := 0
		err := t.each(`SELECT turn_index.rowid, `+weightedFrequency+` FROM `+tables+` WHERE `+where.sql, where.args, []any{&id, &frequency}, func() error {
			turns++
			scores.add(id, i, model.strength(id, frequency))
			return nil
		})
		if err == nil && turns > 0 && f.SelectsTurns() { // a word is as rare as it is in the whole index
			tables, where = matching(clause, store.Filter{})
			_, err = t.one(`SELECT count(*) FROM `+tables+` WHERE `+where.sql, where.args, &turns)
		}
		if err != nil {
			return nil, err
		}
		scores.rarities = append(scores.rarities, model.rarity(turns))
	}
	return scores, nil
}

// matching selects anyone's turns that have a clause and pass the filter's tests of a turn.
func matching(clause query.Clause, f store.Filter) (tables string, where condition) {
	// A term has only letters, digits and #, so nothing in it can end the quotes.
	quoted := make([]string, len(clause.Any))
	for i, phrase := range clause.Any {
		quoted[i] = `"` + strings.Join(phrase, " ") + `"`
	}
	where = condition{sql: "turn_index MATCH ?", args: []any{strings.Join(quoted, " OR ")}}
	if !f.SelectsTurns() {
		return "turn_index", where
	}
	turn := onTurn(f)
	return "turn_index CROSS JOIN turns t ON t.id = turn_index.rowid", where.and(turn.sql, turn.args...)
}

// allowed returns those of a tally's sessions that the filter lets through, with their end times.
func (t *txn) allowed(scores *tally, f store.Filter) (sessions []*sessionScores, err error) {
	var pk, end int64
	var key store.Key
	var soleRepository string
	columns, into, where := "s.pk, s.end_time", []any{&pk, &end}, onAnyonesSession(f)
	if f.Shared == nil {
		where = onSession(f)
	} else {
		// There are often fewer matches than shares, so whose they are is tested here and not in SQL.
		columns, into = columns+", s.owner, s.id, s.home", append(into, &key.Owner, &key.ID, &soleRepository)
	}
	args := append([]any{list(slices.Sorted(maps.Keys(scores.sessions)))}, where.args...)
	err = t.each(`SELECT `+columns+` FROM json_each(?) j CROSS JOIN sessions s ON s.pk = j.value WHERE `+where.sql, args, into, func() error {
		if f.Shared == nil || f.Allows(key, soleRepository) {
			s := scores.sessions[pk]
			s.end, sessions = end, append(sessions, s)
		}
		return nil
	})
	return sessions, err
}

func (t *txn) hit(s *sessionScores) (hit store.Hit, err error) {
	hit.Clauses = s.clauses
	if hit.Session, err = t.session(s.pk); err != nil {
		return store.Hit{}, err
	}
	for _, id := range s.turns() {
		turn, err := t.placedTurn(id)
		if err != nil {
			return store.Hit{}, err
		}
		hit.Turns = append(hit.Turns, turn)
	}
	return hit, nil
}
