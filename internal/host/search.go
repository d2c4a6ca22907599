package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/services/search"
)

// openSearch opens the search service on its store. The result is nil unless that is SQLite.
func (n *node) openSearch(ctx context.Context) (file *search.SQLite, err error) {
	if len(n.settings.Elasticsearch.URL) > 0 {
		engine, err := search.OpenElasticsearch(ctx, n.settings.Elasticsearch, n.now)
		if err != nil {
			return nil, fmt.Errorf("open Elasticsearch: %w", err)
		}
		n.search = engine.Service
	} else if file, err = search.OpenSQLite(ctx, StorePath(n.settings.Home), n.now); err == nil {
		n.search = file.Service
	} else {
		return nil, err
	}
	n.closers = append(n.closers, n.search)
	n.background = append(n.background, func(ctx context.Context) { n.search.Maintain(ctx, n.log) })
	return file, nil
}

// RebuildIndex makes Elasticsearch's indices anew from the documents stored in them.
func RebuildIndex(ctx context.Context, settings config.Elasticsearch) error {
	if len(settings.URL) == 0 {
		return errors.New("no Elasticsearch is configured; to repair a SQLite store, run `chronicle reindex --force`")
	}
	engine, err := search.OpenElasticsearch(ctx, settings, time.Now)
	if err != nil {
		return fmt.Errorf("open Elasticsearch: %w", err)
	}
	return errors.Join(engine.Rebuild(ctx), engine.Close())
}
