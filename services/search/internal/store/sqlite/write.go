package sqlite

import (
	"context"
	"errors"
	"fmt"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Put implements store.Store.
func (s *Store) Put(ctx context.Context, writes []*store.Write, opts store.PutOptions) ([]*chroniclev1.UploadResult, error) {
	results := make([]*chroniclev1.UploadResult, len(writes))
	var waiting int
	worthIndexing := s.turnsAtOnce
	if !opts.More {
		worthIndexing = 1
		for _, w := range writes {
			w.Analyse()
		}
	}
	err := transact(ctx, s.writer, func(t *txn) error {
		t.postponing = opts.More
		order, err := t.inIndexOrder(writes)
		if err != nil {
			return err
		}
		for _, i := range order {
			if results[i], err = t.put(ctx, writes[i]); err != nil {
				return fmt.Errorf("put session %s: %w", writes[i].ID, err)
			}
		}
		waiting, err = t.countWaiting()
		return err
	})
	if err == nil && waiting >= worthIndexing {
		err = s.indexPostponed(ctx, worthIndexing)
	}
	if err == nil && opts.Erase {
		err = s.scrub(ctx)
	}
	return results, err
}

func (t *txn) put(ctx context.Context, w *store.Write) (*chroniclev1.UploadResult, error) {
	pk, head, created, err := t.open(w.Key)
	if err != nil {
		return nil, err
	}
	next, result, err := store.Apply(ctx, head, w, &rows{t: t, pk: pk})
	switch {
	case err != nil:
		return nil, err
	case next != nil:
		return result, t.saveHead(pk, next)
	case created:
		return result, t.saveHead(pk, head)
	}
	return result, nil
}

// Remove implements store.Store.
func (s *Store) Remove(ctx context.Context, owner string, ids []string, tombstone bool) (int, error) {
	keys := make([]store.Key, len(ids))
	for i, id := range ids {
		keys[i] = store.Key{Owner: owner, ID: id}
	}
	removed := 0
	err := transact(ctx, s.writer, func(t *txn) (err error) {
		if tombstone {
			if err := s.appendJournal(t, keys); err != nil {
				return fmt.Errorf("record the deletion: %w", err)
			}
		}
		removed, err = t.remove(ctx, keys, tombstone)
		return err
	})
	if err != nil {
		return 0, err
	}
	return removed, s.scrubRemoved(ctx)
}

func (t *txn) remove(ctx context.Context, keys []store.Key, tombstone bool) (removed int, err error) {
	for _, key := range keys {
		pk, head, _, err := t.open(key)
		if err != nil {
			return 0, err
		}
		if err := t.exec(`DELETE FROM spans WHERE session = ? AND owner = ?`, key.ID, key.Owner); err != nil {
			return 0, err
		}
		if head.GetDeleted() {
			continue
		}
		if head.GetSession().GetTurnCount() > 0 {
			removed++
		}
		// With no copies left to merge, every row goes.
		if _, err := store.RebuildRows(ctx, store.NewHead(key), &rows{t: t, pk: pk}); err != nil {
			return 0, err
		}
		switch left := store.Emptied(head); {
		case tombstone:
			err = t.saveHead(pk, store.Tombstone(key))
		case store.IsBlank(left):
			err = errors.Join(t.exec(`DELETE FROM heads WHERE pk = ?`, pk), t.exec(`DELETE FROM sessions WHERE pk = ?`, pk))
		default:
			err = t.saveHead(pk, left)
		}
		if err != nil {
			return 0, err
		}
	}
	return removed, nil
}

// scrub takes deleted text out of the places where it outlives its rows: the segments of the
// full-text index, and the write-ahead log.
func (s *Store) scrub(ctx context.Context) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO turn_index (turn_index) VALUES ('optimize'); PRAGMA wal_checkpoint(TRUNCATE)`)
	return classify(err)
}
