// Package spans implements SpanStoreService: it keeps OpenTelemetry spans, and builds a copy of each
// session from them.
package spans

import (
	"context"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/retention"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A Remover removes the caller's sessions, as StoreService does.
type Remover interface {
	RemoveSessions(context.Context, *chroniclev1.RemoveSessionsRequest) (*chroniclev1.RemoveSessionsResponse, error)
}

// Service implements SpanStoreService.
type Service struct {
	chroniclev1.UnimplementedSpanStoreServiceServer

	store     store.Store
	writes    Remover
	retention retention.Policy
	now       func() time.Time
}

// New returns the service.
func New(sessions store.Store, writes Remover, policy retention.Policy, now func() time.Time) *Service {
	return &Service{store: sessions, writes: writes, retention: policy, now: now}
}
