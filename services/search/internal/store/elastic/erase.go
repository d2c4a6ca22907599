package elastic

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// erasePage is how many documents Erase looks at before it erases their sessions.
const erasePage = 2000

// Erase implements store.Store.
func (s *Store) Erase(ctx context.Context, owner string) (int, error) {
	defer func() { s.erasedAt.Store(time.Now().UnixMilli()) }()
	if err := s.refresh(ctx, s.sessions); err != nil {
		return 0, err
	}
	visible := map[store.Key]bool{}
	// Any document names its session, so even a row that has lost its head is found.
	query := object{"query": term("owner", owner), "sort": []string{"id"}, "_source": []string{"owner", "id"}}
	err := each(ctx, s, s.shardOf(owner), query, erasePage, func(page []found[labels]) (bool, error) {
		return true, s.change(ctx, change{keys: keysOf(page), removes: true, edit: func(ctx context.Context, d *draft) error {
			if d.stored.Visible {
				visible[d.key] = true
			}
			return d.rebuildRows(ctx, store.NewHead(d.key))
		}})
	})
	if err != nil {
		return 0, err
	}
	return len(visible), errors.Join(s.refresh(ctx, s.sessions), s.DropSpans(ctx, store.SpanQuery{Owner: owner}))
}

// Expire implements store.Store.
func (s *Store) Expire(ctx context.Context, before time.Time, limit int) ([]store.Key, error) {
	reply, err := search[labels](ctx, s, target{index: s.sessions}, object{
		"query": allOf(object{"exists": object{"field": "filter_version"}}, bound("end_time", "lt", before.UnixMilli())),
		"size":  limit, "_source": []string{"owner", "id"},
	})
	if err != nil || len(reply.Hits.Hits) == 0 {
		return nil, err
	}
	expired := map[store.Key]bool{}
	err = s.change(ctx, change{keys: keysOf(reply.Hits.Hits), removes: true, edit: func(ctx context.Context, d *draft) error {
		if d.stored.FilterVersion == nil || d.stored.EndTime >= before.UnixMilli() {
			// It was resumed or removed meanwhile, perhaps by this very change's first attempt.
			if d.stored.Visible {
				delete(expired, d.key)
			}
			return d.repair(ctx)
		}
		expired[d.key] = true
		return d.rebuildRows(ctx, store.Emptied(d.head))
	}})
	if err != nil {
		return nil, err
	}
	s.expungeLater()
	keys := slices.Collect(maps.Keys(expired))
	return keys, errors.Join(s.refresh(ctx, s.sessions), s.dropSpansOf(ctx, keys))
}
