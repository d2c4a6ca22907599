// Package search is the service that owns the store: it writes, lists, ranks and counts, and
// decides what each caller may see.
package search

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/rpc"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Service implements SearchService and StoreService.
type Service struct {
	chroniclev1.UnimplementedSearchServiceServer
	chroniclev1.UnimplementedStoreServiceServer

	store store.Store
	now   func() time.Time
	// chores is the background work that Maintain does, by name.
	chores map[string]func(context.Context) error
}

func newService(sessions store.Store, now func() time.Time) *Service {
	return &Service{store: sessions, now: now, chores: map[string]func(context.Context) error{}}
}

// Register adds the service to a server.
func (s *Service) Register(server grpc.ServiceRegistrar) {
	chroniclev1.RegisterSearchServiceServer(server, s)
	chroniclev1.RegisterStoreServiceServer(server, s)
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
	case errors.Is(err, store.ErrUnavailable):
		return rpc.Hide(err, codes.Unavailable, "the store is unavailable; try again")
	}
	return err
}

func invalid(err error) error { return status.Error(codes.InvalidArgument, err.Error()) }
