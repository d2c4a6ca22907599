package sqlite

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Scoring a turn costs ten times as much as finding it. So when a query has more than measuredMatches
// matches, only the measuredSessions that look best are scored in full. The rest follow in the order of an estimate.
const measuredMatches, measuredSessions = 4000, 100

// Search implements store.Store.
func (s *Store) Search(ctx context.Context, q query.Query, f store.Filter, offset, limit int) (ranking store.Ranking, err error) {
	err = transact(ctx, s.reader, func(t *txn) error {
		ranked, partial, err := t.rank(q, f)
		if err != nil {
			return err
		}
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

// rank returns the sessions that a query finds, the best first, and whether they lack some of its clauses.
func (t *txn) rank(q query.Query, f store.Filter) (ranked []*sessionScores, partial bool, err error) {
	clauses := q.Clauses
	if len(q.Whole) > 0 {
		clauses = append(slices.Clone(clauses), query.Clause{Any: []query.Phrase{q.Whole}})
	}
	scores := &tally{clauses: len(q.Clauses), sessions: map[int64]*sessionScores{}}
	if err := t.find(scores, clauses, f); err != nil {
		return nil, false, err
	}
	allowed, err := t.allowed(scores, f)
	if err != nil {
		return nil, false, err
	}
	if ranked, partial = scores.qualifying(allowed); len(ranked) == 0 {
		return nil, false, nil
	}
	best := ranked
	if len(ranked) > measuredSessions && countMatches(ranked) > measuredMatches {
		if err := t.estimate(scores, q.Clauses); err != nil {
			return nil, false, err
		}
		sortByScore(ranked)
		if len(clauses) == 1 { // so common a word says little by how often a turn has it
			return ranked, partial, nil
		}
		best = ranked[:measuredSessions]
	}
	if err := t.measure(scores, clauses, best); err != nil {
		return nil, false, err
	}
	sortByScore(best)
	return ranked, partial, nil
}

// find adds every match to a tally. It asks the index once for each clause, since the clauses may be in different turns.
func (t *txn) find(scores *tally, clauses []query.Clause, f store.Filter) error {
	// Rarity only weighs clauses against each other, so a single one needs no counts.
	several, indexed := len(clauses) > 1, 0
	if several {
		if _, err := t.one(`SELECT count(*) FROM turn_index_docsize`, nil, &indexed); err != nil {
			return err
		}
	}
	for _, clause := range clauses {
		ids, err := t.rowsWith(clause, f)
		if err != nil {
			return err
		}
		turns, weight := len(ids), 1.0
		if several && turns > 0 && f.SelectsTurns() { // a word is as rare as it is in the whole index
			if _, err := t.one(`SELECT count(*) FROM turn_index WHERE turn_index MATCH ?`, []any{expression(clause)}, &turns); err != nil {
				return err
			}
		}
		if several {
			weight = query.Rarity(turns, indexed)
		}
		scores.addClause(ids, weight, estimatedStrength(document.Body))
	}
	scores.sortMatches()
	return nil
}

// expression returns a clause in FTS5's query language.
func expression(clause query.Clause) string {
	// A term has only letters, digits and #, so nothing in it can end the quotes.
	quoted := make([]string, len(clause.Any))
	for i, phrase := range clause.Any {
		quoted[i] = `"` + strings.Join(phrase, " ") + `"`
	}
	return strings.Join(quoted, " OR ")
}

// rowsWith returns the ids of anyone's turns that have a clause and pass the filter's tests of a turn, in order.
func (t *txn) rowsWith(clause query.Clause, f store.Filter) ([]int64, error) {
	where := condition{sql: "turn_index MATCH ?", args: []any{expression(clause)}}
	if !f.SelectsTurns() {
		return t.rowIDs("turn_index", where)
	}
	turn := onTurn(f)
	return t.rowIDs("turn_index CROSS JOIN turns t ON t.id = turn_index.rowid", where.and(turn.sql, turn.args...))
}

// rowIDs returns the ids of some rows of the index, in order.
func (t *txn) rowIDs(tables string, where condition) ([]int64, error) {
	ids, err := t.numbers("turn_index.rowid", tables, where.sql, where.args)
	slices.Sort(ids)
	return ids, err
}

// allowed returns those of a tally's sessions that the filter lets through, with their end times.
func (t *txn) allowed(scores *tally, f store.Filter) (sessions []*sessionScores, err error) {
	const tables = `json_each(?) j CROSS JOIN sessions s ON s.pk = j.value`
	found := []any{list(slices.Sorted(maps.Keys(scores.sessions)))}
	keep := func(pk, end int64) {
		s := scores.sessions[pk]
		s.end, sessions = end, append(sessions, s)
	}
	if f.Shared == nil {
		where := onSession(f)
		pairs, err := t.numbers(`s.pk || ' ' || s.end_time`, tables, where.sql, append(found, where.args...))
		for pair := range slices.Chunk(pairs, 2) {
			keep(pair[0], pair[1])
		}
		return sessions, err
	}
	// There are often fewer matches than shares, so whose they are is tested here and not in SQL.
	var pk, end int64
	var key store.Key
	var soleRepository string
	where, into := onAnyonesSession(f), []any{&pk, &end, &key.Owner, &key.ID, &soleRepository}
	err = t.each(`SELECT s.pk, s.end_time, s.owner, s.id, s.home FROM `+tables+` WHERE `+where.sql, append(found, where.args...), into, func() error {
		if f.Allows(key, soleRepository) {
			keep(pk, end)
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
