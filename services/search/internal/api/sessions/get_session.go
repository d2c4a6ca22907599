package sessions

import (
	"cmp"
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/access"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const defaultTurns = 1000

// GetSession implements SearchService.
func (s *Service) GetSession(ctx context.Context, request *chroniclev1.GetSessionRequest) (*chroniclev1.GetSessionResponse, error) {
	offset, err := api.DecodeOffset(request.GetPageToken())
	if err != nil {
		return nil, err
	}
	if request.GetPageToken() == "" {
		offset = int(request.GetStartIndex())
	}
	reader := store.Filter{Owner: auth.From(ctx).User}
	owner := cmp.Or(request.GetOwner(), reader.Owner)
	if owner != reader.Owner {
		if reader.Shared, err = s.access.SharedIn(ctx, access.ScopeOrg); err != nil {
			return nil, err
		}
	}
	key, err := s.access.Resolve(ctx, reader, owner, request.GetId())
	if err != nil {
		return nil, err
	}
	head, err := s.store.Head(ctx, key)
	if err != nil {
		return nil, api.Status(err)
	}
	hashes := head.GetTurnHashes()
	if len(hashes) == 0 || !reader.Allows(key, head.GetSoleRepository()) {
		return nil, api.Status(store.ErrNotFound)
	}
	offset = min(offset, len(hashes))
	end := min(offset+int(cmp.Or(request.GetLimit(), defaultTurns)), len(hashes))
	turns, read, err := api.LoadPage(ctx, s.store, key, hashes[offset:end])
	if err != nil {
		return nil, err
	}
	for i, turn := range turns {
		turn.Index = int32(offset + i)
	}
	response := &chroniclev1.GetSessionResponse{Session: api.WithResume(head.GetSession()), Turns: turns}
	if offset+read < len(hashes) {
		response.NextPageToken = api.EncodeToken(offset + read)
	}
	return response, s.access.Disclose(ctx, "show", head.GetSession())
}
