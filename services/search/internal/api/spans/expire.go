package spans

import (
	"context"
	"time"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// orphanLifetime is how long a span may wait for another of its trace to name its session.
const orphanLifetime = 24 * time.Hour

// DropOld drops the spans that never got a session, and the spans that retention does not allow.
func (s *Service) DropOld(ctx context.Context) error {
	err := s.store.DropSpans(ctx, store.SpanQuery{Sessions: []string{""}, EndedBefore: s.now().Add(-orphanLifetime)})
	if oldest := s.retention.Oldest(); err == nil && !oldest.IsZero() {
		err = s.store.DropSpans(ctx, store.SpanQuery{EndedBefore: oldest})
	}
	return err
}
