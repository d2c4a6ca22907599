package sqlite

import (
	"context"
	"database/sql"

	"github.com/chronicle/chronicle/services/search/internal/index/vector"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// ofSession is the condition that vectors v belong to session s.
const ofSession = "v.id >= s.pk << 32 AND v.id < (s.pk + 1) << 32"

// unembedded adds to a condition that turn t of session s has no vectors of any of some models.
func unembedded(where condition, models []string) condition {
	const ofModels = "v.model IN (SELECT value FROM json_each(?))"
	// The count comes from an index, and saves reading the turns of the sessions that are done.
	return where.and("s.counted_turns > (SELECT count(*) FROM vectors v WHERE "+ofModels+" AND "+ofSession+")", list(models)).
		and("NOT EXISTS (SELECT 1 FROM vectors v WHERE v.id = t.id AND "+ofModels+")", list(models))
}

// Backlog implements store.Recall.
func (s *Store) Backlog(ctx context.Context, models []string, f store.Filter) (n int, err error) {
	where := unembedded(onCountedTurn(f), models)
	err = transact(ctx, s.reader, func(t *txn) error {
		_, err := t.one(`SELECT count(*) FROM sessions s CROSS JOIN turns t WHERE `+where.sql, where.args, &n)
		return err
	})
	return n, err
}

// Unembedded implements store.Recall.
func (s *Store) Unembedded(ctx context.Context, models []string, f *store.Filter, limit int) (turns []store.Placed, err error) {
	where := condition{sql: "s.visible"}.and(turnsOf("s.pk")).and("t.counted")
	if f != nil {
		where = onCountedTurn(*f)
	}
	where = unembedded(where, models)
	order := " ORDER BY s.end_time DESC"
	if f == nil {
		order = ""
	}
	err = transact(ctx, s.reader, func(t *txn) error {
		ids, err := column[int64](t, `SELECT t.id FROM sessions s CROSS JOIN turns t WHERE `+where.sql+order+` LIMIT ?`, append(where.args, limit)...)
		if err == nil {
			turns, err = t.placed(ids)
		}
		return err
	})
	return turns, err
}

// PutVectors implements store.Recall.
func (s *Store) PutVectors(ctx context.Context, model string, turns []store.Placed) (stored int, err error) {
	err = transact(ctx, s.writer, func(t *txn) error {
		for _, turn := range turns {
			ids, err := column[int64](t, `INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM turns WHERE id = ? AND digest = ? AND counted RETURNING id`,
				model, []byte(turn.Vectors), turn.Row, int64(turn.Digest))
			if err != nil {
				return err
			}
			stored += len(ids)
		}
		return nil
	})
	return stored, err
}

// Nearest implements store.Recall. It measures every vector in the filter.
func (s *Store) Nearest(ctx context.Context, model string, to []float32, f store.Filter, limit int) (nearest []store.TurnAddress, err error) {
	tables, where := "sessions s CROSS JOIN vectors v NOT INDEXED", onSession(f).and(ofSession).and("v.model = ?", model)
	if turn := onTurn(f); f.SelectsTurns() {
		tables, where = tables+" CROSS JOIN turns t", where.and("t.id = v.id").and(turn.sql, turn.args...)
	}
	err = transact(ctx, s.reader, func(t *txn) error {
		var rows []scoredRow
		var id int64
		var data sql.RawBytes
		err := t.each(`SELECT v.id, v.data FROM `+tables+` WHERE `+where.sql, where.args, []any{&id, &data}, func() error {
			if list := vector.List(data); list.Len() > 0 {
				closest := list.Dot(0, to)
				for i := 1; i < list.Len(); i++ {
					closest = max(closest, list.Dot(i, to))
				}
				rows = append(rows, scoredRow{id, float64(closest)})
			}
			return nil
		})
		if err != nil {
			return err
		}
		within, err := t.scope(f)
		for _, row := range within.best(rows, limit) {
			nearest = append(nearest, within.address(row.id))
		}
		return err
	})
	return nearest, err
}
