package host

import (
	"context"
	"errors"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/services/search"
)

func (n *node) searchOptions() search.Options {
	return search.Options{Auth: n.settings.Auth, Insights: n.settings.Insights, Embedding: n.settings.Embedding, Secrets: n.secrets, Now: n.now}
}

// openSearch opens the search service on its store. The result is nil unless that is SQLite.
func (n *node) openSearch(ctx context.Context) (file *search.SQLite, err error) {
	if len(n.settings.Elasticsearch.URL) > 0 {
		n.search, err = search.OpenElasticsearch(ctx, n.settings.Elasticsearch, n.searchOptions())
	} else if file, err = search.OpenSQLite(ctx, StorePath(n.settings.Home), n.searchOptions()); err == nil {
		n.search = file.Service
	}
	if err != nil {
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
	return search.RebuildElasticsearch(ctx, settings)
}
