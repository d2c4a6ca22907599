package elastic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Put implements store.Store.
func (s *Store) Put(ctx context.Context, writes []*store.Write, opts store.PutOptions) ([]*chroniclev1.UploadResult, error) {
	var keys []store.Key
	indexes := map[store.Key][]int{}
	for i, w := range writes {
		if indexes[w.Key] == nil {
			keys = append(keys, w.Key)
		}
		indexes[w.Key] = append(indexes[w.Key], i)
	}
	results := make([]*chroniclev1.UploadResult, len(writes))
	err := s.change(ctx, change{keys: keys, edit: func(ctx context.Context, d *draft) error {
		if err := d.repair(ctx); err != nil {
			return err
		}
		for _, i := range indexes[d.key] {
			next, result, err := store.Apply(ctx, d.head, writes[i], d)
			if err != nil {
				return fmt.Errorf("put session %s: %w", d.key.ID, err)
			}
			if results[i] = result; next != nil {
				d.head, d.changed = next, true
			}
		}
		return nil
	}})
	if err == nil && !opts.More {
		err = s.refresh(ctx, s.sessions)
	}
	if err != nil {
		return nil, err
	}
	if opts.Erase {
		s.erasedAt.Store(time.Now().UnixMilli())
	}
	return results, nil
}

// Remove implements store.Store.
func (s *Store) Remove(ctx context.Context, owner string, ids []string, tombstone bool) (int, error) {
	var keys []store.Key
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		keys = append(keys, store.Key{Owner: owner, ID: id})
	}
	visible := map[store.Key]bool{}
	err := s.change(ctx, change{keys: keys, removes: true, edit: func(ctx context.Context, d *draft) error {
		if d.stored.Visible {
			visible[d.key] = true
		}
		if tombstone {
			return d.rebuildRows(ctx, store.Tombstone(d.key))
		}
		return d.rebuildRows(ctx, store.Emptied(d.head))
	}})
	if err != nil {
		return 0, err
	}
	s.expungeLater()
	return len(visible), errors.Join(s.refresh(ctx, s.sessions), s.dropSpansOf(ctx, keys))
}

// removalDelay is how long the text of a removed session may stay in the engine's files. Expunging can
// rewrite much of an index, so the removals of a day share one.
const removalDelay = 24 * time.Hour

func (s *Store) expungeLater() {
	s.erasedAt.CompareAndSwap(0, time.Now().Add(removalDelay-expungeDelay).UnixMilli())
}

// sweepPage is how many sessions Sweep repairs at a time.
const sweepPage = 100

// Sweep finishes the writes that were cut short and that no retry has finished since.
func (s *Store) Sweep(ctx context.Context) error {
	query := object{"query": bound("dirty_until", "lt", time.Now().UnixMilli()), "sort": []string{"session"}, "_source": []string{"owner", "id"}}
	return each(ctx, s, target{index: s.sessions}, query, sweepPage, func(heads []found[headDocument]) (bool, error) {
		c := change{keys: keysOf(heads), edit: func(ctx context.Context, d *draft) error { return d.repair(ctx) }}
		if err := s.change(ctx, c); err != nil {
			return false, err
		}
		return true, s.refresh(ctx, s.sessions)
	})
}

// expungeDelay lets an erasure's last batch arrive, and the engine let go of the history that it
// keeps for its replicas.
const expungeDelay = 2 * time.Minute

// Expunge has the engine rewrite the files that still hold text which this replica erased.
func (s *Store) Expunge(ctx context.Context) error {
	erasedAt := s.erasedAt.Load()
	if erasedAt == 0 || time.Since(time.UnixMilli(erasedAt)) < expungeDelay {
		return nil
	}
	indices := []string{s.sessions, s.records, s.spans()}
	if err := s.do(ctx, esapi.IndicesFlushRequest{Index: indices}, nil); err != nil {
		return err
	}
	// The merge goes on even if the request times out, so it is not asked for twice.
	s.erasedAt.CompareAndSwap(erasedAt, 0)
	return s.do(ctx, esapi.IndicesForcemergeRequest{Index: indices, OnlyExpungeDeletes: new(true)}, nil)
}
