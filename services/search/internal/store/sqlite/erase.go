package sqlite

import (
	"context"
	"time"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Erase implements store.Store.
func (s *Store) Erase(ctx context.Context, owner string) (removed int, err error) {
	err = transact(ctx, s.writer, func(t *txn) error {
		keys, err := t.keys(`owner = ?`, owner)
		if err != nil {
			return err
		}
		if removed, err = t.remove(ctx, keys, false); err != nil {
			return err
		}
		if err := t.exec(`DELETE FROM spans WHERE owner = ?`, owner); err != nil {
			return err
		}
		// What is left is tombstones and withdrawals.
		if err := t.exec(`DELETE FROM heads WHERE pk IN (SELECT pk FROM sessions WHERE owner = ?)`, owner); err != nil {
			return err
		}
		if err := t.exec(`DELETE FROM sessions WHERE owner = ?`, owner); err != nil {
			return err
		}
		return s.eraseFromJournal(t, owner)
	})
	if err != nil {
		return 0, err
	}
	return removed, s.scrubRemoved(ctx)
}

// Expire implements store.Store.
func (s *Store) Expire(ctx context.Context, before time.Time, limit int) (keys []store.Key, err error) {
	err = transact(ctx, s.writer, func(t *txn) (err error) {
		if keys, err = t.keys(`filter_version IS NOT NULL AND end_time < ? LIMIT ?`, before.UnixMilli(), limit); err == nil {
			_, err = t.remove(ctx, keys, false)
		}
		return err
	})
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	return keys, s.scrubRemoved(ctx)
}

func (t *txn) keys(where string, args ...any) (keys []store.Key, err error) {
	var key store.Key
	err = t.each(`SELECT owner, id FROM sessions WHERE `+where, args, []any{&key.Owner, &key.ID}, func() error {
		keys = append(keys, key)
		return nil
	})
	return keys, err
}
