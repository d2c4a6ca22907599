package writes

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// PutCopies implements StoreService.
func (s *Service) PutCopies(ctx context.Context, request *chroniclev1.PutCopiesRequest) (*chroniclev1.PutCopiesResponse, error) {
	results := make([]*chroniclev1.UploadResult, len(request.GetUploads()))
	var writes []*store.Write
	for i, upload := range request.GetUploads() {
		if results[i] = s.retention.RefuseExpired(upload); results[i] != nil {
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
		return nil, api.Status(err)
	}
	for i := range results {
		if results[i] == nil {
			results[i], stored = stored[0], stored[1:]
		}
	}
	return &chroniclev1.PutCopiesResponse{Results: results}, nil
}
