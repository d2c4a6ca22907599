package spans

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// staleSpans is how many spans go through a new secret filter at a time.
const staleSpans = 100

// ListStaleSpans implements SpanStoreService.
func (s *Service) ListStaleSpans(ctx context.Context, request *chroniclev1.ListStaleSpansRequest) (*chroniclev1.ListStaleSpansResponse, error) {
	spans, err := s.store.FindSpans(ctx, store.SpanQuery{NotFilteredBy: request.GetFilterVersion()}, staleSpans)
	return &chroniclev1.ListStaleSpansResponse{Spans: spans}, api.Status(err)
}

// RewriteSpans implements SpanStoreService.
func (s *Service) RewriteSpans(ctx context.Context, request *chroniclev1.RewriteSpansRequest) (*chroniclev1.RewriteSpansResponse, error) {
	return &chroniclev1.RewriteSpansResponse{}, api.Status(s.store.RewriteSpans(ctx, request.GetSpans(), request.GetErase()))
}
