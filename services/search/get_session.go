package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	defaultTurns = 1000
	// turnsPerLoad is how many turns are read from the store at a time while a page fills.
	turnsPerLoad = 250
	// namedCandidates is how many sessions the refusal of an ambiguous prefix names.
	namedCandidates = 5
	// examinedCandidates is how many of another owner's sessions are tried for a prefix.
	examinedCandidates = 50
)

// GetSession implements SearchService.
func (s *Service) GetSession(ctx context.Context, request *chroniclev1.GetSessionRequest) (*chroniclev1.GetSessionResponse, error) {
	offset, err := decodeOffset(request.GetPageToken())
	if err != nil {
		return nil, err
	}
	reader := store.Filter{Owner: auth.From(ctx).User}
	owner := cmp.Or(request.GetOwner(), reader.Owner)
	if owner != reader.Owner {
		if reader.Shared, err = s.sharedIn(ctx, scopeOrg); err != nil {
			return nil, err
		}
	}
	key, err := s.resolve(ctx, reader, owner, request.GetId())
	if err != nil {
		return nil, err
	}
	head, err := s.store.Head(ctx, key)
	if err != nil {
		return nil, toStatus(err)
	}
	hashes := head.GetTurnHashes()
	if len(hashes) == 0 || !reader.Allows(key, head.GetHome()) {
		return nil, toStatus(store.ErrNotFound)
	}
	offset = min(offset, len(hashes))
	end := min(offset+int(cmp.Or(request.GetLimit(), defaultTurns)), len(hashes))
	turns, read, err := s.page(ctx, key, hashes[offset:end])
	if err != nil {
		return nil, err
	}
	for i, turn := range turns {
		turn.Index = int32(offset + i)
	}
	response := &chroniclev1.GetSessionResponse{Session: withResume(head.GetSession()), Turns: turns}
	if offset+read < len(hashes) {
		response.NextPageToken = encodeToken(offset + read)
	}
	return response, s.disclose(ctx, "show", head.GetSession())
}

// resolve finds the session that has the given id, or else the only one whose id starts with it.
// Sessions that the reader may not see play no part, so that a refusal gives none of them away.
func (s *Service) resolve(ctx context.Context, reader store.Filter, owner, prefix string) (store.Key, error) {
	ids, err := s.readableIDs(ctx, reader, owner, prefix)
	if lower := strings.ToLower(prefix); err == nil && len(ids) == 0 && lower != prefix {
		return s.resolve(ctx, reader, owner, lower)
	}
	switch {
	case err != nil:
		return store.Key{}, toStatus(err)
	case len(ids) == 0:
		return store.Key{}, status.Errorf(codes.NotFound, "no session has the id %q", prefix)
	case len(ids) > 1 && ids[0] != prefix:
		return store.Key{}, status.Errorf(codes.InvalidArgument, "several sessions have an id that starts with %q, such as %s; give more of it", prefix, strings.Join(ids, ", "))
	}
	return store.Key{Owner: owner, ID: ids[0]}, nil
}

func (s *Service) readableIDs(ctx context.Context, reader store.Filter, owner, prefix string) ([]string, error) {
	if owner == reader.Owner {
		return s.store.IDs(ctx, owner, prefix, namedCandidates)
	}
	candidates, err := s.store.IDs(ctx, owner, prefix, examinedCandidates)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, id := range candidates {
		key := store.Key{Owner: owner, ID: id}
		head, err := s.store.Head(ctx, key)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if reader.Allows(key, head.GetHome()) && len(ids) < namedCandidates {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// page loads turns until a page is full, and says how many of the hashes that used up.
func (s *Service) page(ctx context.Context, key store.Key, hashes []uint64) (turns []*chroniclev1.Turn, read int, err error) {
	size := 0
	for batch := range slices.Chunk(hashes, turnsPerLoad) {
		loaded, err := s.store.Turns(ctx, key, batch)
		if err != nil {
			return nil, 0, toStatus(err)
		}
		for _, turn := range loaded {
			turns = append(turns, turn)
			if size += proto.Size(turn); size >= limits.PageBytes {
				return turns, read + slices.Index(batch, turn.GetHash()) + 1, nil
			}
		}
		read += len(batch)
	}
	return turns, read, nil
}
