package search

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// PutCopies implements StoreService.
func (s *Service) PutCopies(ctx context.Context, request *chroniclev1.PutCopiesRequest) (*chroniclev1.PutCopiesResponse, error) {
	results := make([]*chroniclev1.UploadResult, len(request.GetUploads()))
	var writes []*store.Write
	for i, upload := range request.GetUploads() {
		if results[i] = s.refuseExpired(upload); results[i] != nil {
			continue
		}
		w, err := store.NewWrite(auth.From(ctx).User, upload)
		if err != nil {
			return nil, err
		}
		writes = append(writes, w)
	}
	stored, err := s.store.Put(ctx, writes, store.PutOptions{More: request.GetMore()})
	if err != nil {
		return nil, toStatus(err)
	}
	for i := range results {
		if results[i] == nil {
			results[i], stored = stored[0], stored[1:]
		}
	}
	return &chroniclev1.PutCopiesResponse{Results: results}, nil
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
	// The shares go first, so that a session which is uploaded again is private.
	if err := s.accounts.UnshareSessions(ctx, owner, request.GetIds()); err != nil {
		return nil, toStatus(err)
	}
	removed, err := s.store.Remove(ctx, owner, request.GetIds(), request.GetTombstone())
	return &chroniclev1.RemoveSessionsResponse{Removed: int32(removed)}, toStatus(err)
}
