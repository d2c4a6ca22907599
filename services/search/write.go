package search

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// PutCopies implements StoreService.
func (s *Service) PutCopies(ctx context.Context, request *chroniclev1.PutCopiesRequest) (*chroniclev1.PutCopiesResponse, error) {
	writes := make([]*store.Write, len(request.GetUploads()))
	for i, upload := range request.GetUploads() {
		var err error
		if writes[i], err = store.NewWrite(auth.From(ctx).User, upload); err != nil {
			return nil, err
		}
	}
	results, err := s.store.Put(ctx, writes, store.PutOptions{More: request.GetMore()})
	return &chroniclev1.PutCopiesResponse{Results: results}, toStatus(err)
}

// RemoveSessions implements StoreService.
func (s *Service) RemoveSessions(ctx context.Context, request *chroniclev1.RemoveSessionsRequest) (*chroniclev1.RemoveSessionsResponse, error) {
	owner := auth.From(ctx).User
	if request.GetMustExist() {
		for _, id := range request.GetIds() {
			if _, err := s.store.Head(ctx, store.Key{Owner: owner, ID: id}); err != nil {
				return nil, toStatus(err)
			}
		}
	}
	removed, err := s.store.Remove(ctx, owner, request.GetIds(), request.GetTombstone())
	return &chroniclev1.RemoveSessionsResponse{Removed: int32(removed)}, toStatus(err)
}
