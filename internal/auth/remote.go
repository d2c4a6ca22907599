package auth

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// longestToken is far above an ID token with hundreds of groups.
const longestToken = 64 << 10

// Remote is the Verifier of a process that does not keep the accounts. It asks the search service.
type Remote struct {
	Search grpc.ClientConnInterface
}

// Verify implements Verifier.
func (r Remote) Verify(ctx context.Context, token string) (Caller, error) {
	if token == "" {
		return Caller{}, ErrNoToken
	}
	if len(token) > longestToken || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return Caller{}, ErrInvalid
	}
	// The call carries this token alone, whatever the call being served had.
	ctx = metadata.NewOutgoingContext(metadata.NewIncomingContext(ctx, nil), metadata.Pairs(authorizationKey, "Bearer "+token))
	me, err := chroniclev1.NewAccountServiceClient(r.Search).GetCaller(ctx, &chroniclev1.GetCallerRequest{})
	switch status.Code(err) {
	case codes.OK:
	case codes.Unauthenticated, codes.PermissionDenied, codes.Canceled, codes.DeadlineExceeded:
		return Caller{}, err
	default:
		if errors.Is(err, ErrStoreSilent) {
			return Caller{}, err
		}
		return Caller{}, status.Error(codes.Unavailable, "the token cannot be checked just now; try again")
	}
	// A search service without authentication would take any token for the local user's.
	if me.GetToken() == nil {
		return Caller{}, status.Error(codes.Unavailable, "the search service has no authentication configured")
	}
	return Caller{
		User: me.GetUser(), Role: me.GetRole(), Teams: me.GetTeams(), Scopes: me.GetScopes(),
		ServiceAccount: me.GetServiceAccount(), Token: me.GetToken(),
	}, nil
}
