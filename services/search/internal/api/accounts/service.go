// Package accounts implements AccountService: users, tokens, the audit log, export and erasure.
package accounts

import (
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Service implements AccountService.
type Service struct {
	chroniclev1.UnimplementedAccountServiceServer

	store    store.Store
	accounts *accountstore.Store
	verifier *auth.Cache
	provider config.OIDC
	now      func() time.Time
}

// New returns the service.
func New(sessions store.Store, accounts *accountstore.Store, verifier *auth.Cache, provider config.OIDC, now func() time.Time) *Service {
	return &Service{store: sessions, accounts: accounts, verifier: verifier, provider: provider, now: now}
}
