package search

import (
	"context"
	"errors"
	"fmt"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/services/search/internal/store/elastic"
)

// OpenElasticsearch starts the service on a cluster that replicas share, and creates its indices if need be.
func OpenElasticsearch(ctx context.Context, settings config.Elasticsearch, o Options) (*Service, error) {
	cluster, err := elastic.Open(ctx, settings)
	if err != nil {
		return nil, fmt.Errorf("open Elasticsearch: %w", err)
	}
	s, err := newService(cluster, o)
	if err != nil {
		return nil, err
	}
	s.chores["finish interrupted writes"] = cluster.Sweep
	s.chores["bring the index up to date"] = cluster.Migrate
	s.chores["expunge erased text"] = cluster.Expunge
	return s, nil
}

// RebuildElasticsearch indexes every stored session anew. Meanwhile reads go on, and writers are told to retry.
func RebuildElasticsearch(ctx context.Context, settings config.Elasticsearch) error {
	cluster, err := elastic.Open(ctx, settings)
	if err != nil {
		return fmt.Errorf("open Elasticsearch: %w", err)
	}
	return errors.Join(cluster.Rebuild(ctx), cluster.Close())
}
