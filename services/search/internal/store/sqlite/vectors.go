package sqlite

import (
	"context"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// ofSession is the condition that vectors v belong to session s.
const ofSession = "v.id >= s.pk << 32 AND v.id < (s.pk + 1) << 32"

// Unembedded implements store.Recall.
func (s *Store) Unembedded(ctx context.Context, model string, f *store.Filter, limit int) (turns []store.Placed, err error) {
	where := condition{sql: "s.visible"}.and(turnsOf("s.pk")).and("t.counted")
	if f != nil {
		where = onCountedTurn(*f)
	}
	// The count comes from an index, and saves reading the turns of the sessions that are done.
	where = where.and("s.counted_turns > (SELECT count(*) FROM vectors v WHERE v.model = ? AND "+ofSession+")", model).
		and("NOT EXISTS (SELECT 1 FROM vectors v WHERE v.id = t.id AND v.model = ?)", model)
	order := " ORDER BY s.end_time DESC"
	if f == nil {
		order = ""
	}
	err = transact(ctx, s.reader, func(t *txn) error {
		ids, err := column[int64](t, `SELECT t.id FROM sessions s CROSS JOIN turns t WHERE `+where.sql+order+` LIMIT ?`, append(where.args, limit)...)
		if err == nil {
			turns, err = t.placed(model, ids)
		}
		return err
	})
	return turns, err
}

// PutVectors implements store.Recall.
func (s *Store) PutVectors(ctx context.Context, model string, turns []store.Placed) (stored int, err error) {
	err = transact(ctx, s.writer, func(t *txn) error {
		for _, turn := range turns {
			ids, err := column[int64](t, `INSERT OR REPLACE INTO vectors SELECT id, ?, time, ?, ? FROM turns WHERE id = ? AND digest = ? AND counted RETURNING id`,
				model, turn.Checksum(), turn.Vectors, turn.Row, int64(turn.Digest))
			if err != nil {
				return err
			}
			stored += len(ids)
		}
		return nil
	})
	return stored, err
}

// vectorsIn returns the tables and the condition that select the vectors v of an owner's turns in a filter.
func vectorsIn(model string, f store.Filter, access string) (string, condition) {
	f.Shared = nil
	tables, where := "sessions s CROSS JOIN vectors v "+access, onSession(f).and(ofSession).and("v.model = ?", model)
	if turn := onTurn(f); f.SelectsTurns() {
		return tables + " CROSS JOIN turns t", where.and("t.id = v.id").and(turn.sql, turn.args...)
	}
	return tables, where
}

// Vectors implements store.Recall.
func (s *Store) Vectors(ctx context.Context, model string, f store.Filter) (turns []store.Embedded, err error) {
	f.Shared = nil
	tables, where := vectorsIn(model, f, "NOT INDEXED")
	err = transact(ctx, s.reader, func(t *txn) error {
		keys, err := t.keysIn(f)
		if err != nil {
			return err
		}
		var turn store.Embedded
		var checksum int64
		return t.each(`SELECT v.id, v.time, v.mark, v.data FROM `+tables+` WHERE `+where.sql, where.args, []any{&turn.Row, &turn.Time, &checksum, &turn.Vectors}, func() error {
			turn.Key, turn.Checksum = keys[turn.Row>>sessionShift], uint32(checksum)
			turns = append(turns, turn)
			return nil
		})
	})
	return turns, err
}

// VectorFingerprint implements store.Recall.
func (s *Store) VectorFingerprint(ctx context.Context, model string, f store.Filter) (fingerprint store.Fingerprint, err error) {
	tables, where := vectorsIn(model, f, "INDEXED BY vectors_by_model")
	err = transact(ctx, s.reader, func(t *txn) error {
		_, err := t.one(`SELECT count(*), coalesce(sum(v.mark), 0) FROM `+tables+` WHERE `+where.sql, where.args, &fingerprint.Count, &fingerprint.Sum)
		return err
	})
	return fingerprint, err
}
