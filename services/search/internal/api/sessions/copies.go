package sessions

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/session/exclusion"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const copiesPerPage = 1000

// ListCopies implements SearchService.
func (s *Service) ListCopies(ctx context.Context, request *chroniclev1.ListCopiesRequest) (*chroniclev1.ListCopiesResponse, error) {
	heads, err := s.store.Heads(ctx, auth.From(ctx).User, request.GetPageToken(), copiesPerPage)
	if err != nil {
		return nil, api.Status(err)
	}
	response := &chroniclev1.ListCopiesResponse{}
	size := 0
	for i, head := range heads {
		if !store.IsBlank(head) {
			entry := copiesOf(head)
			response.Sessions, size = append(response.Sessions, entry), size+proto.Size(entry)
		}
		if size >= limits.PageBytes || i+1 == copiesPerPage {
			response.NextPageToken = head.GetSession().GetId()
			break
		}
	}
	return response, nil
}

func copiesOf(head *storagev1.Head) *chroniclev1.SessionCopies {
	session := head.GetSession()
	entry := &chroniclev1.SessionCopies{
		SessionId: session.GetId(), Deleted: head.GetDeleted(), Withdrawal: head.GetWithdrawal(),
		Agent: session.GetAgent(), Cwd: session.GetCwd(), Repositories: head.GetRepositories(),
	}
	listsFolders := true
	for _, stored := range head.GetCopies() {
		c := stored.GetCopy()
		entry.Copies = append(entry.Copies, &chroniclev1.CopyStamp{
			Source: c.GetSource(), Machine: c.GetMachine(), Log: c.GetLog(), Digest: stored.GetDigest(),
			TurnsDigest: store.DigestOf(c.GetTurnHashes()...), TurnCount: int32(len(c.GetTurnHashes())),
		})
		exclusion.Describe(entry, c)
		listsFolders = listsFolders && (c.GetReaderVersion() > 0 || len(c.GetTurnHashes()) == 0)
	}
	if !listsFolders {
		entry.Folders = append(entry.Folders, exclusion.FoldersOf(session.GetCwd(), session.GetFiles())...)
	}
	entry.Repositories, entry.Folders = distinctNames(entry.GetRepositories()), distinctNames(entry.GetFolders())
	return entry
}

// distinctNames drops blanks, and repeats in any letter case.
func distinctNames(names []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[strings.ToLower(name)]
		seen[strings.ToLower(name)] = true
		return repeated
	})
}

// GetCopy implements SearchService.
func (s *Service) GetCopy(ctx context.Context, request *chroniclev1.GetCopyRequest) (*chroniclev1.GetCopyResponse, error) {
	key := store.Key{Owner: auth.From(ctx).User, ID: request.GetKey().GetSessionId()}
	head, err := s.store.Head(ctx, key)
	if err != nil {
		return nil, api.Status(err)
	}
	c := store.FindCopy(head, request.GetKey().GetSource(), request.GetKey().GetMachine(), request.GetKey().GetLog()).GetCopy()
	if c == nil {
		return nil, api.Status(store.ErrNotFound)
	}
	hashes := c.GetTurnHashes()
	turns, _, err := api.LoadPage(ctx, s.store, key, hashes[min(int(request.GetOffset()), len(hashes)):])
	return &chroniclev1.GetCopyResponse{Copy: c, Turns: turns}, err
}
