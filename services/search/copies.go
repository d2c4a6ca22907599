package search

import (
	"context"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const inventoryPage = 1000

// ListCopies implements SearchService.
func (s *Service) ListCopies(ctx context.Context, request *chroniclev1.ListCopiesRequest) (*chroniclev1.ListCopiesResponse, error) {
	heads, err := s.store.Heads(ctx, auth.From(ctx).User, request.GetPageToken(), inventoryPage)
	if err != nil {
		return nil, toStatus(err)
	}
	response := &chroniclev1.ListCopiesResponse{}
	for _, head := range heads {
		if head.GetDeleted() || len(head.GetCopies()) > 0 {
			response.Sessions = append(response.Sessions, inventory(head))
		}
	}
	if len(heads) == inventoryPage {
		response.NextPageToken = heads[len(heads)-1].GetSession().GetId()
	}
	return response, nil
}

func inventory(head *storagev1.Head) *chroniclev1.SessionCopies {
	session := head.GetSession()
	entry := &chroniclev1.SessionCopies{
		SessionId: session.GetId(), Deleted: head.GetDeleted(),
		Agent: session.GetAgent(), Cwd: session.GetCwd(), Repositories: head.GetRepositories(),
	}
	for _, stored := range head.GetCopies() {
		c := stored.GetCopy()
		entry.Copies = append(entry.Copies, &chroniclev1.CopyStamp{
			Source: c.GetSource(), Machine: c.GetMachine(), Digest: stored.GetDigest(),
			TurnsDigest: store.DigestOf(c.GetTurnHashes()...), TurnCount: int32(len(c.GetTurnHashes())),
		})
	}
	return entry
}

// GetCopy implements SearchService.
func (s *Service) GetCopy(ctx context.Context, request *chroniclev1.GetCopyRequest) (*chroniclev1.GetCopyResponse, error) {
	key := store.Key{Owner: auth.From(ctx).User, ID: request.GetKey().GetSessionId()}
	head, err := s.store.Head(ctx, key)
	if err != nil {
		return nil, toStatus(err)
	}
	c := store.FindCopy(head, request.GetKey().GetSource(), request.GetKey().GetMachine()).GetCopy()
	if c == nil {
		return nil, toStatus(store.ErrNotFound)
	}
	hashes := c.GetTurnHashes()
	turns, _, err := s.page(ctx, key, hashes[min(int(request.GetOffset()), len(hashes)):])
	return &chroniclev1.GetCopyResponse{Copy: c, Turns: turns}, err
}
