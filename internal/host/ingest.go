package host

import (
	"context"
	"time"

	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/services/ingest"
)

// refilterEvery is how often a server looks for text that went through other secret rules. One
// pass is not enough: during a rolling update, older replicas go on writing.
const refilterEvery = 10 * time.Minute

func (n *node) registerIngest(secrets *redact.Filter) {
	n.ingest = ingest.New(ingest.Options{
		Search: n.services, Credential: n.guard.IngestCredential,
		Keep: n.settings.Keep, Secrets: secrets, Exclusions: n.settings.Policy.Exclusions(),
	})
	n.ingest.Register(n.servers)
	n.background = append(n.background, n.refilter)
}

func (n *node) refilter(ctx context.Context) {
	// The first wait lets the search service come up.
	for wait := 15 * time.Second; sleep(ctx, wait); wait = refilterEvery {
		if masked, err := n.ingest.Refilter(ctx); err != nil && ctx.Err() == nil {
			n.log.WarnContext(ctx, "cannot apply the current secret rules to stored sessions", "error", err.Error())
		} else if masked > 0 {
			n.log.InfoContext(ctx, "masked secrets in stored sessions", "secrets", masked)
		}
	}
}

// sleep waits, and reports false if the context ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
