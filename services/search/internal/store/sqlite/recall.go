package sqlite

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A scoredRow is a turn's id, and how well it matches.
type scoredRow struct {
	id    int64
	score float64
}

// A scope is the sessions that a query may look in, by pk.
type scope map[int64]scopedSession

type scopedSession struct {
	key store.Key
	end int64
}

func (s scope) of(turn int64) scopedSession { return s[turn>>sessionShift] }

func (s scope) address(turn int64) store.TurnAddress {
	return store.TurnAddress{Key: s.of(turn).key, Row: turn}
}

// best sorts rows, the best and then the latest first, and returns up to limit of them.
func (s scope) best(rows []scoredRow, limit int) []scoredRow {
	slices.SortFunc(rows, func(a, b scoredRow) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(cmp.Compare(s.of(b.id).end, s.of(a.id).end), cmp.Compare(b.id, a.id))
	})
	return rows[:min(limit, len(rows))]
}

// Occurrences implements store.Recall. It scores in full only the turns that have the most of the clauses, by their rarity.
func (s *Store) Occurrences(ctx context.Context, clauses []query.Clause, f store.Filter) (found store.Occurrences, err error) {
	err = transact(ctx, s.reader, func(t *txn) error {
		within, err := t.scope(f)
		if err != nil {
			return err
		}
		has := map[int64]uint64{}
		for i, clause := range clauses {
			ids, err := t.rowsWith(clause, f)
			if err != nil {
				return err
			}
			ids = slices.DeleteFunc(ids, func(id int64) bool { return within.of(id) == scopedSession{} })
			found.Counts = append(found.Counts, len(ids))
			for _, id := range ids {
				has[id] |= 1 << i
			}
		}
		rows := make([]scoredRow, 0, len(has))
		for id, set := range has {
			row := scoredRow{id: id}
			for ; set != 0; set &= set - 1 {
				row.score += query.Rarity(found.Counts[bits.TrailingZeros64(set)], len(has))
			}
			rows = append(rows, row)
		}
		rows, err = t.scoreRows(within.best(rows, measuredTurns), clauses)
		for _, row := range within.best(rows, store.MostOccurrences) {
			found.Turns = append(found.Turns, store.Occurrence{TurnAddress: within.address(row.id), Clauses: has[row.id]})
		}
		return err
	})
	return found, err
}

// measuredTurns is how many turns Occurrences scores in full.
const measuredTurns = 2000

// scoreRows returns some rows with their BM25 for a query of any of the clauses.
func (t *txn) scoreRows(rows []scoredRow, clauses []query.Clause) (scored []scoredRow, err error) {
	ids, either := make([]int64, len(rows)), make([]string, len(clauses))
	for i, row := range rows {
		ids[i] = row.id
	}
	for i, clause := range clauses {
		either[i] = expression(clause)
	}
	var row scoredRow
	// The plus keeps SQLite from running the query once for each id.
	err = t.each(`SELECT rowid, -bm25(turn_index) FROM turn_index WHERE turn_index MATCH ? AND +rowid IN (SELECT value FROM json_each(?))`,
		[]any{strings.Join(either, " OR "), list(ids)}, []any{&row.id, &row.score}, func() error {
			scored = append(scored, row)
			return nil
		})
	return scored, err
}

// scope returns the sessions that pass the filter's tests of a session.
func (t *txn) scope(f store.Filter) (scope, error) {
	within, where := scope{}, onSession(f)
	var pk int64
	var s scopedSession
	return within, t.each(`SELECT pk, owner, id, end_time FROM sessions s WHERE `+where.sql, where.args, []any{&pk, &s.key.Owner, &s.key.ID, &s.end}, func() error {
		within[pk] = s
		return nil
	})
}

// Fetch implements store.Recall.
func (s *Store) Fetch(ctx context.Context, f store.Filter, wanted []store.TurnAddress) (turns []store.Placed, err error) {
	err = transact(ctx, s.reader, func(t *txn) error {
		var ids []int64
		for _, at := range wanted {
			var soleRepository string
			found, err := t.one(`SELECT home FROM sessions s CROSS JOIN turns t WHERE s.owner = ? AND s.id = ? AND t.id = ? AND t.id >> 32 = s.pk AND t.counted`,
				[]any{at.Owner, at.ID, at.Row}, &soleRepository)
			if err != nil {
				return err
			}
			if found && f.Allows(at.Key, soleRepository) {
				ids = append(ids, at.Row)
			}
		}
		turns, err = t.placed(ids)
		return err
	})
	return turns, err
}

// placed loads rows that exist.
func (t *txn) placed(ids []int64) (turns []store.Placed, err error) {
	sessions := map[int64]*chroniclev1.Session{}
	for _, id := range ids {
		pk := id >> sessionShift
		if sessions[pk] == nil {
			if sessions[pk], err = t.session(pk); err != nil {
				return nil, err
			}
		}
		p := store.Placed{TurnAddress: store.TurnAddress{Key: store.KeyOf(sessions[pk]), Row: id}, Session: sessions[pk]}
		if p.Turn, err = t.placedTurn(id); err != nil {
			return nil, err
		}
		var digest int64
		if _, err := t.one(`SELECT digest, coalesce(model, ''), data FROM turns LEFT JOIN vectors USING (id) WHERE id = ?`, []any{id}, &digest, &p.Model, (*[]byte)(&p.Vectors)); err != nil {
			return nil, err
		}
		p.Digest = uint64(digest)
		turns = append(turns, p)
	}
	return turns, nil
}
