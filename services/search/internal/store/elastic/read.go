package elastic

import (
	"context"
	"maps"
	"slices"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Turns implements store.Store.
func (s *Store) Turns(ctx context.Context, key store.Key, hashes []uint64) ([]*chroniclev1.Turn, error) {
	return s.turns(ctx, s.sessions, headAddress(key), hashes)
}

func (s *Store) turns(ctx context.Context, index string, head address, hashes []uint64) (turns []*chroniclev1.Turn, err error) {
	addresses := make([]address, len(hashes))
	for i, hash := range hashes {
		addresses[i] = head.row(hash)
	}
	rows, err := get[turnDocument](ctx, s, index, addresses)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if !row.Exists {
			continue
		}
		turn, err := row.Source.turn()
		if err != nil {
			return nil, err
		}
		turns = append(turns, turn)
	}
	return turns, nil
}

// Sessions implements store.Store. The query narrows the heads down, and their manifests settle
// which have a turn in the filter.
func (s *Store) Sessions(ctx context.Context, f store.Filter, after *store.SessionCursor, limit int) (sessions []*chroniclev1.Session, err error) {
	query := object{"query": allOf(append(onHeads(f), readable(f))...), "sort": []any{object{"end_time": "desc"}, "id", "owner"}}
	if after != nil {
		query["search_after"] = []any{after.End, after.ID, after.Owner}
	}
	err = each(ctx, s, s.within(f), query, max(limit, 20), func(page []found[headDocument]) (bool, error) {
		for _, hit := range page {
			head, err := hit.Source.head()
			if err != nil {
				return false, err
			}
			states, err := hit.Source.states()
			if err != nil {
				return false, err
			}
			if len(sessions) < limit && f.Allows(hit.Source.key(), head.GetSoleRepository()) && slices.ContainsFunc(slices.Collect(maps.Values(states)), f.Passes) {
				sessions = append(sessions, head.GetSession())
			}
		}
		return len(sessions) < limit, nil
	})
	return sessions, err
}

// Scan implements store.Store.
func (s *Store) Scan(ctx context.Context, f store.Filter, after *store.TurnCursor, visit func(*chroniclev1.Session, *chroniclev1.Turn) bool) error {
	query := object{"query": allOf(append(onTurns(f), term("counted", true), readable(f))...), "sort": []string{"id", "owner", "position"}}
	if after != nil {
		query["search_after"] = []any{after.ID, after.Owner, after.Index}
	}
	var head *storagev1.Head
	return each(ctx, s, s.within(f), query, rowsPerPage, func(rows []found[turnDocument]) (bool, error) {
		heads, err := s.headsOf(ctx, keysOf(rows))
		if err != nil {
			return false, err
		}
		for _, row := range rows {
			// A session that spans pages keeps the head that it began with.
			if key := row.Source.key(); key != store.KeyOf(head.GetSession()) {
				head = heads[key]
			}
			turn, err := row.Source.placedIn(head, f)
			if err != nil || turn != nil && !visit(head.GetSession(), turn) {
				return false, err
			}
		}
		return true, nil
	})
}

// keysOf returns the sessions of documents that are grouped by session.
func keysOf[T interface{ key() store.Key }](rows []found[T]) []store.Key {
	keys := make([]store.Key, len(rows))
	for i, row := range rows {
		keys[i] = row.Source.key()
	}
	return slices.Compact(keys)
}
