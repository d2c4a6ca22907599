package sqlite

import (
	"context"
	"fmt"
	"strings"

	"github.com/chronicle/chronicle/services/search/internal/document"
	"github.com/chronicle/chronicle/services/search/internal/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

var score = fmt.Sprintf("-bm25(turn_index, %g, %g, %g, %g)",
	document.Weights[document.Title], document.Weights[document.Prompt], document.Weights[document.Body], document.Weights[document.Extras])

// Search implements store.Store. It asks the index once for each clause, since the clauses may be in different turns.
func (s *Store) Search(ctx context.Context, q query.Query, f store.Filter, offset, limit int) (ranking store.Ranking, err error) {
	err = transact(ctx, s.reader, func(t *txn) error {
		tally := store.NewTally[int64, int64](len(q.Clauses))
		for i, clause := range q.Clauses {
			if err := t.match(tally, i, clause.Any, f); err != nil {
				return err
			}
		}
		if len(q.Whole) > 0 {
			if err := t.match(tally, len(q.Clauses), []query.Phrase{q.Whole}, f); err != nil {
				return err
			}
		}
		ends, err := t.endTimes(tally.Sessions(), f)
		if err != nil {
			return err
		}
		ranked, partial := tally.Rank(ends)
		ranking = store.Ranking{Total: len(ranked), Partial: partial}
		for _, standing := range ranked[min(offset, len(ranked)):min(offset+limit, len(ranked))] {
			hit, err := t.hit(standing)
			if err != nil {
				return err
			}
			ranking.Hits = append(ranking.Hits, hit)
		}
		return nil
	})
	return ranking, err
}

func (t *txn) match(tally *store.Tally[int64, int64], clause int, phrases []query.Phrase, f store.Filter) error {
	// A term has only letters, digits and #, so nothing in it can end the quotes.
	quoted := make([]string, len(phrases))
	for i, phrase := range phrases {
		quoted[i] = `"` + strings.Join(phrase, " ") + `"`
	}
	from, where := "turn_index", condition{sql: "turn_index MATCH ?", args: []any{strings.Join(quoted, " OR ")}}
	if turn := onTurn(f); f.SelectsTurns() {
		from, where = "turn_index CROSS JOIN turns t ON t.id = turn_index.rowid", where.and(turn.sql, turn.args...)
	}
	var id int64
	var points float64
	return t.each(`SELECT turn_index.rowid, `+score+` FROM `+from+` WHERE `+where.sql, where.args, []any{&id, &points}, func() error {
		tally.Add(id>>sessionShift, id, clause, points)
		return nil
	})
}

// endTimes returns the end time of each of the sessions that the filter lets through.
func (t *txn) endTimes(pks []int64, f store.Filter) (map[int64]int64, error) {
	ends := make(map[int64]int64, len(pks))
	// There are often fewer matches than shares, so whose they are is tested here and not in SQL.
	where := onAnyonesSession(f)
	var pk, end int64
	var key store.Key
	var home string
	err := t.each(`SELECT s.pk, s.end_time, s.owner, s.id, s.home FROM json_each(?) j CROSS JOIN sessions s ON s.pk = j.value WHERE `+where.sql,
		append([]any{list(pks)}, where.args...), []any{&pk, &end, &key.Owner, &key.ID, &home}, func() error {
			if f.Allows(key, home) {
				ends[pk] = end
			}
			return nil
		})
	return ends, err
}

func (t *txn) hit(standing *store.Standing[int64, int64]) (hit store.Hit, err error) {
	hit.Clauses = standing.Clauses
	if hit.Session, err = t.session(standing.Session); err != nil {
		return store.Hit{}, err
	}
	for _, id := range standing.Turns() {
		turn, err := t.placedTurn(id)
		if err != nil {
			return store.Hit{}, err
		}
		hit.Turns = append(hit.Turns, turn)
	}
	return hit, nil
}
