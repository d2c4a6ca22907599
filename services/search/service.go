// Package search is the service that owns the store: it writes, lists, ranks and counts, and
// decides what each caller may see.
package search

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/services/search/internal/accounts"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Service implements SearchService, StoreService, SpanStoreService, SharingService, AccountService and TotalsService.
type Service struct {
	chroniclev1.UnimplementedSearchServiceServer
	chroniclev1.UnimplementedStoreServiceServer
	chroniclev1.UnimplementedSpanStoreServiceServer
	chroniclev1.UnimplementedSharingServiceServer
	chroniclev1.UnimplementedAccountServiceServer
	chroniclev1.UnimplementedTotalsServiceServer

	store    store.Store
	accounts *accounts.Book
	// rules is nil on a laptop, and until Govern is called.
	rules atomic.Pointer[rules]
	now   func() time.Time
	// totals is how teams' reports are made.
	totals totalSettings
	// chores is the background work that Maintain does, by name.
	chores map[string]func(context.Context) error
}

func newService(sessions store.Store, records store.Records, now func() time.Time) *Service {
	s := &Service{store: sessions, accounts: accounts.New(records, now), now: now, totals: defaultTotalSettings()}
	s.chores = map[string]func(context.Context) error{"apply retention": s.applyRetention, "finish erasures": s.finishErasures}
	s.chores["drop old spans"] = s.dropOldSpans
	s.chores["forget old weeks"] = s.forgetOldWeeks
	return s
}

// Register adds the service to a server.
func (s *Service) Register(server grpc.ServiceRegistrar) {
	chroniclev1.RegisterSearchServiceServer(server, s)
	chroniclev1.RegisterStoreServiceServer(server, s)
	chroniclev1.RegisterSpanStoreServiceServer(server, s)
	chroniclev1.RegisterSharingServiceServer(server, s)
	chroniclev1.RegisterAccountServiceServer(server, s)
	chroniclev1.RegisterTotalsServiceServer(server, s)
}

// Ping reports whether the store can serve.
func (s *Service) Ping(ctx context.Context) error { return s.store.Ping(ctx) }

// Close releases the store.
func (s *Service) Close() error { return s.store.Close() }

// toStatus gives the store's errors their gRPC codes. Others become INTERNAL on their way out.
func toStatus(err error) error {
	switch {
	case errors.Is(err, store.ErrNotFound):
		return status.Error(codes.NotFound, "no such session")
	case errors.Is(err, store.ErrCorrupt):
		return rpc.Hide(err, codes.DataLoss, "the store is damaged")
	case errors.Is(err, store.ErrSilent):
		return auth.ErrStoreSilent
	case errors.Is(err, store.ErrFull):
		return status.Error(codes.Unavailable, "the store's disk is full")
	case errors.Is(err, store.ErrUnavailable):
		return rpc.Hide(err, codes.Unavailable, "the store is unavailable; try again")
	}
	return err
}

func invalid(err error) error { return status.Error(codes.InvalidArgument, err.Error()) }
