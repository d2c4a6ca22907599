package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

var _ store.Records = (*Store)(nil)

// PutRecords implements store.Records.
func (s *Store) PutRecords(ctx context.Context, records ...store.Record) error {
	return transact(ctx, s.writer, func(t *txn) error { return t.putRecords(records) })
}

// AddRecords implements store.Records.
func (s *Store) AddRecords(ctx context.Context, records ...store.Record) error {
	return transact(ctx, s.writer, func(t *txn) error {
		for _, r := range records {
			if found, err := t.one(`SELECT 1 FROM records WHERE kind = ? AND id = ?`, []any{r.Kind, r.ID}, new(int)); err != nil {
				return err
			} else if found {
				return store.ErrExists
			}
		}
		return t.putRecords(records)
	})
}

func (t *txn) putRecords(records []store.Record) error {
	for _, r := range records {
		if err := t.deleteRecord(r.RecordKey); err != nil {
			return err
		}
		var pk int64
		if _, err := t.one(`INSERT INTO records (kind, id, time, body) VALUES (?, ?, ?, ?) RETURNING pk`, []any{r.Kind, r.ID, r.Time, r.Body}, &pk); err != nil {
			return err
		}
		for _, tag := range r.Tags {
			if err := t.exec(`INSERT OR IGNORE INTO record_tags VALUES (?, ?)`, tag, pk); err != nil {
				return err
			}
		}
	}
	return nil
}

// DeleteRecords implements store.Records.
func (s *Store) DeleteRecords(ctx context.Context, keys ...store.RecordKey) error {
	return transact(ctx, s.writer, func(t *txn) error {
		for _, key := range keys {
			if err := t.deleteRecord(key); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t *txn) deleteRecord(key store.RecordKey) error {
	var pk int64
	if found, err := t.one(`DELETE FROM records WHERE kind = ? AND id = ? RETURNING pk`, []any{key.Kind, key.ID}, &pk); err != nil || !found {
		return err
	}
	return t.exec(`DELETE FROM record_tags WHERE pk = ?`, pk)
}

// GetRecords implements store.Records.
func (s *Store) GetRecords(ctx context.Context, keys ...store.RecordKey) (map[store.RecordKey]store.Record, error) {
	records := map[store.RecordKey]store.Record{}
	return records, transact(ctx, s.reader, func(t *txn) error {
		for _, key := range keys {
			r := store.Record{RecordKey: key}
			if found, err := t.one(`SELECT time, body FROM records WHERE kind = ? AND id = ?`, []any{key.Kind, key.ID}, &r.Time, &r.Body); err != nil {
				return err
			} else if found {
				records[key] = r
			}
		}
		return nil
	})
}

// FindRecords implements store.Records.
func (s *Store) FindRecords(ctx context.Context, q store.RecordQuery) (records []store.Record, err error) {
	where := condition{sql: "kind = ?", args: []any{q.Kind}}
	for _, tag := range q.All {
		where = where.and("pk IN (SELECT pk FROM record_tags WHERE tag = ?)", tag)
	}
	if len(q.Any) > 0 {
		where = where.and("pk IN (SELECT pk FROM record_tags WHERE tag IN (SELECT value FROM json_each(?)))", list(q.Any))
	}
	if q.Since != 0 {
		where = where.and("time >= ?", q.Since)
	}
	if q.Until != 0 {
		where = where.and("time < ?", q.Until)
	}
	if a := q.After; a != nil {
		where = where.and("time <= ? AND (time < ? OR id > ?)", a.Time, a.Time, a.ID)
	}
	err = transact(ctx, s.reader, func(t *txn) error {
		r := store.Record{RecordKey: store.RecordKey{Kind: q.Kind}}
		return t.each(`SELECT id, time, body FROM records WHERE `+where.sql+` ORDER BY time DESC, id LIMIT ?`,
			append(where.args, q.Limit), []any{&r.ID, &r.Time, &r.Body}, func() error {
				records = append(records, r)
				return nil
			})
	})
	return records, err
}

// salvageRecords copies the records that can be read of a damaged store. Only errors in writing are returned.
func (t *txn) salvageRecords(ctx context.Context, damaged *sql.DB) (err error) {
	_ = transact(ctx, damaged, func(from *txn) error {
		var r store.Record
		var tags []byte
		return from.each(`SELECT kind, id, time, body, (SELECT json_group_array(tag) FROM record_tags WHERE pk = r.pk) FROM records r`,
			nil, []any{&r.Kind, &r.ID, &r.Time, &r.Body, &tags}, func() error {
				if json.Unmarshal(tags, &r.Tags) == nil {
					err = t.putRecords([]store.Record{r})
				}
				return err
			})
	})
	return err
}
