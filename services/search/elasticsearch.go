package search

import (
	"context"
	"time"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/services/search/internal/store/elastic"
)

// Elasticsearch is the service on a store that replicas share.
type Elasticsearch struct {
	*Service
	cluster *elastic.Store
}

// OpenElasticsearch starts the service on a cluster, and creates its indices if need be.
func OpenElasticsearch(ctx context.Context, settings config.Elasticsearch, now func() time.Time) (*Elasticsearch, error) {
	cluster, err := elastic.Open(ctx, settings)
	if err != nil {
		return nil, err
	}
	s := newService(cluster, cluster, now)
	s.chores["finish interrupted writes"] = cluster.Sweep
	s.chores["bring the index up to date"] = cluster.Migrate
	s.chores["expunge erased text"] = cluster.Expunge
	return &Elasticsearch{Service: s, cluster: cluster}, nil
}

// Rebuild indexes every stored session anew. Meanwhile reads go on, and writers are told to retry.
func (s *Elasticsearch) Rebuild(ctx context.Context) error { return s.cluster.Rebuild(ctx) }
