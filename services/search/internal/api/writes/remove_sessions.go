package writes

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// RemoveSessions implements StoreService.
func (s *Service) RemoveSessions(ctx context.Context, request *chroniclev1.RemoveSessionsRequest) (*chroniclev1.RemoveSessionsResponse, error) {
	owner := auth.From(ctx).User
	if request.GetMustExist() {
		for _, id := range request.GetIds() {
			if _, err := s.store.Head(ctx, store.Key{Owner: owner, ID: id}); err != nil {
				return nil, api.Status(err)
			}
		}
	}
	// The shares go first, so that a session which is uploaded again is private.
	if err := s.accounts.UnshareSessions(ctx, owner, request.GetIds()); err != nil {
		return nil, api.Status(err)
	}
	removed, err := s.store.Remove(ctx, owner, request.GetIds(), request.GetTombstone())
	return &chroniclev1.RemoveSessionsResponse{Removed: int32(removed)}, api.Status(err)
}
