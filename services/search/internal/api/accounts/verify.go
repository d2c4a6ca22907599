package accounts

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/auth/sso"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// NewVerifier returns the verifier of every kind of token. It remembers its answers for a short time.
func NewVerifier(accounts *accountstore.Store, settings config.Auth, now func() time.Time) *auth.Cache {
	tokens := accountstore.Verifier{
		Store:     accounts,
		Bootstrap: auth.Signer{Secret: string(settings.Secret), Previous: string(settings.PreviousSecret), Now: now},
	}
	if settings.OIDC.Issuer != "" {
		tokens.Provider = sso.New(settings.OIDC, now)
	}
	return auth.NewCache(auth.VerifierFunc(func(ctx context.Context, token string) (auth.Caller, error) {
		caller, err := tokens.Verify(ctx, token)
		if errors.Is(err, store.ErrSilent) {
			err = auth.ErrStoreSilent
		} else if _, isStatus := status.FromError(err); !isStatus {
			err = rpc.Hide(err, codes.Unavailable, "the token cannot be checked just now; try again")
		}
		return caller, err
	}), now)
}

// forgetCallers makes a revocation hold at once on this replica. On the others, it holds when their caches expire.
func (s *Service) forgetCallers() { s.verifier.Clear() }
