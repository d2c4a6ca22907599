package search

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/auth/sso"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/services/search/internal/accounts"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// rules is how a server with authentication is set up.
type rules struct {
	config.Auth
	verifier *auth.Cache
}

// Govern puts the service under an organisation's settings, and returns the verifier of every kind
// of token. Without it the service is one person's: it makes no tokens and keeps everything.
func (s *Service) Govern(settings config.Auth) auth.Verifier {
	tokens := accounts.Verifier{
		Book:      s.accounts,
		Bootstrap: auth.Signer{Secret: string(settings.Secret), Previous: string(settings.PreviousSecret), Now: s.now},
	}
	if settings.OIDC.Issuer != "" {
		tokens.Provider = sso.New(settings.OIDC, s.now)
	}
	r := &rules{Auth: settings, verifier: auth.NewCache(auth.VerifierFunc(func(ctx context.Context, token string) (auth.Caller, error) {
		caller, err := tokens.Verify(ctx, token)
		if errors.Is(err, store.ErrSilent) {
			err = auth.ErrStoreSilent
		} else if _, isStatus := status.FromError(err); !isStatus {
			err = rpc.Hide(err, codes.Unavailable, "the token cannot be checked just now; try again")
		}
		return caller, err
	}), s.now)}
	s.rules.Store(r)
	return r.verifier
}

// settings returns the organisation's settings, which are zero if there is none.
func (s *Service) settings() config.Auth {
	if r := s.rules.Load(); r != nil {
		return r.Auth
	}
	return config.Auth{}
}

// forgetCallers makes a revocation hold at once on this replica. The others' caches run out.
func (s *Service) forgetCallers() {
	if r := s.rules.Load(); r != nil {
		r.verifier.Clear()
	}
}

var errNoAccounts = status.Error(codes.FailedPrecondition, "this server has no authentication, and so no accounts")

// GetSignInOptions implements AccountService.
func (s *Service) GetSignInOptions(context.Context, *chroniclev1.GetSignInOptionsRequest) (*chroniclev1.GetSignInOptionsResponse, error) {
	provider := s.settings().OIDC
	if provider.Issuer == "" {
		return &chroniclev1.GetSignInOptionsResponse{}, nil
	}
	return &chroniclev1.GetSignInOptionsResponse{
		Issuer: provider.Issuer, ClientId: provider.ClientID, PublicClientSecret: provider.PublicClientSecret, Scopes: provider.Scopes,
	}, nil
}
