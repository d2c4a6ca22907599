package host

import (
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/services/search"
)

func (n *node) registerRetrieval(secrets *redact.Filter) {
	n.retrieval = search.NewRetrieval(n.search, n.settings.Embedding, secrets)
	n.retrieval.Register(n.servers)
	n.closers = append(n.closers, n.retrieval)
}

// WatchDownloads has a download of the embedding model report its bytes to progress.
func (e *Embedded) WatchDownloads(progress func(done, total int64)) {
	e.node.retrieval.WatchDownloads(progress)
}
