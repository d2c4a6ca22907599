package access

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	// namedCandidates is how many sessions the refusal of an ambiguous prefix names.
	namedCandidates = 5
	// examinedCandidates is how many of another owner's sessions are tried for a prefix.
	examinedCandidates = 50
)

// Resolve finds the session that has the given id, or else the only one whose id starts with it.
// Sessions that the reader may not see play no part, so that a refusal gives none of them away.
func (c *Checker) Resolve(ctx context.Context, reader store.Filter, owner, prefix string) (store.Key, error) {
	ids, err := c.readableIDs(ctx, reader, owner, prefix)
	if lower := strings.ToLower(prefix); err == nil && len(ids) == 0 && lower != prefix {
		return c.Resolve(ctx, reader, owner, lower)
	}
	switch {
	case err != nil:
		return store.Key{}, api.Status(err)
	case len(ids) == 0:
		return store.Key{}, status.Errorf(codes.NotFound, "no session has the id %q", prefix)
	case len(ids) > 1 && ids[0] != prefix:
		return store.Key{}, status.Errorf(codes.InvalidArgument, "several sessions have an id that starts with %q, such as %s; give more of it", prefix, strings.Join(ids, ", "))
	}
	return store.Key{Owner: owner, ID: ids[0]}, nil
}

func (c *Checker) readableIDs(ctx context.Context, reader store.Filter, owner, prefix string) ([]string, error) {
	if owner == reader.Owner {
		return c.store.IDs(ctx, owner, prefix, namedCandidates)
	}
	candidates, err := c.store.IDs(ctx, owner, prefix, examinedCandidates)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, id := range candidates {
		key := store.Key{Owner: owner, ID: id}
		head, err := c.store.Head(ctx, key)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if reader.Allows(key, head.GetSoleRepository()) && len(ids) < namedCandidates {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
