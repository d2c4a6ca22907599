package elastic

import (
	"context"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Head implements store.Store.
func (s *Store) Head(ctx context.Context, key store.Key) (*storagev1.Head, error) {
	heads, err := s.headsOf(ctx, []store.Key{key})
	if err == nil && heads[key] == nil {
		return nil, store.ErrNotFound
	}
	return heads[key], err
}

// headsOf returns those of the sessions' heads that exist, as they are this instant.
func (s *Store) headsOf(ctx context.Context, keys []store.Key) (map[store.Key]*storagev1.Head, error) {
	documents, err := get[headDocument](ctx, s, s.sessions, headAddresses(keys), "head")
	heads := make(map[store.Key]*storagev1.Head, len(documents))
	for i, document := range documents {
		if document.Exists && err == nil {
			heads[keys[i]], err = document.Source.head()
		}
	}
	return heads, err
}

// Heads implements store.Store. A withdrawal goes by this list, so it must have what a sync that was cut short left.
func (s *Store) Heads(ctx context.Context, owner, after string, limit int) ([]*storagev1.Head, error) {
	if after == "" {
		_ = s.refresh(ctx, s.sessions) // an index that has been made read-only refuses, and can still be listed
	}
	return s.heads(ctx, s.shardOf(owner), object{
		"query": allOf(term("kind", kindHead), term("owner", owner)), "sort": []string{"id"}, "search_after": []string{after}, "size": limit,
	})
}

// Stale implements store.Store.
func (s *Store) Stale(ctx context.Context, filterVersion string, limit int) ([]*storagev1.Head, error) {
	query := object{"filter": object{"exists": object{"field": "filter_version"}}, "must_not": term("filter_version", filterVersion)}
	return s.heads(ctx, target{index: s.sessions}, object{"query": object{"bool": query}, "size": limit})
}

func (s *Store) heads(ctx context.Context, where target, body object) ([]*storagev1.Head, error) {
	body["_source"] = []string{"head"}
	reply, err := search[headDocument](ctx, s, where, body)
	if err != nil {
		return nil, err
	}
	heads := make([]*storagev1.Head, len(reply.Hits.Hits))
	for i, hit := range reply.Hits.Hits {
		if heads[i], err = hit.Source.head(); err != nil {
			return nil, err
		}
	}
	return heads, nil
}

// IDs implements store.Store.
func (s *Store) IDs(ctx context.Context, owner, prefix string, limit int) (ids []string, err error) {
	reply, err := search[headDocument](ctx, s, s.shardOf(owner), object{
		"query": allOf(term("visible", true), term("owner", owner), object{"prefix": object{"id": prefix}}),
		"sort":  []string{"id"}, "size": limit, "_source": []string{"id"},
	})
	for _, hit := range reply.Hits.Hits {
		ids = append(ids, hit.Source.ID)
	}
	return ids, err
}
