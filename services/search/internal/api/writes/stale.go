package writes

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const staleHeads = 100

// ListStaleCopies implements StoreService.
func (s *Service) ListStaleCopies(ctx context.Context, request *chroniclev1.ListStaleCopiesRequest) (*chroniclev1.ListStaleCopiesResponse, error) {
	heads, err := s.store.Stale(ctx, request.GetFilterVersion(), staleHeads)
	if err != nil {
		return nil, api.Status(err)
	}
	response := &chroniclev1.ListStaleCopiesResponse{}
	size := 0
	for _, head := range heads {
		key := store.KeyOf(head.GetSession())
		for _, stored := range head.GetCopies() {
			stale, err := s.staleCopy(ctx, key, stored, request.GetFilterVersion())
			if err != nil {
				return nil, err
			}
			if len(stale.GetUpload().GetTurns()) == 0 && stored.GetCopy().GetFilterVersion() == request.GetFilterVersion() {
				continue
			}
			response.Copies = append(response.Copies, stale)
			if size += proto.Size(stale); size >= limits.PageBytes {
				return response, nil
			}
		}
	}
	return response, nil
}

// staleCopy returns a copy with the first page of its turns that has stale ones, less those that are not.
func (s *Service) staleCopy(ctx context.Context, key store.Key, stored *storagev1.StoredCopy, version string) (*chroniclev1.StaleCopy, error) {
	upload := &chroniclev1.Upload{Copy: stored.GetCopy()}
	for hashes := stored.GetCopy().GetTurnHashes(); len(hashes) > 0 && len(upload.GetTurns()) == 0; {
		turns, read, err := api.LoadPage(ctx, s.store, key, hashes)
		if err != nil {
			return nil, err
		}
		upload.Turns = slices.DeleteFunc(turns, func(turn *chroniclev1.Turn) bool { return turn.GetFilterVersion() == version })
		hashes = hashes[read:]
	}
	return &chroniclev1.StaleCopy{Owner: key.Owner, Upload: upload, Digest: stored.GetDigest()}, nil
}

// RewriteCopies implements StoreService.
func (s *Service) RewriteCopies(ctx context.Context, request *chroniclev1.RewriteCopiesRequest) (*chroniclev1.RewriteCopiesResponse, error) {
	writes := make([]*store.Write, len(request.GetCopies()))
	for i, stale := range request.GetCopies() {
		var err error
		if writes[i], err = store.NewWrite(stale.GetOwner(), stale.GetUpload()); err != nil {
			return nil, err
		}
		writes[i].IfDigest = stale.GetDigest()
	}
	_, err := s.store.Put(ctx, writes, store.PutOptions{Erase: request.GetErase()})
	return &chroniclev1.RewriteCopiesResponse{}, api.Status(err)
}
