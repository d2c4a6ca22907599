// Package sharing implements SharingService: it records which sessions and repositories an owner
// has shared, and with whom.
package sharing

import (
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/access"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Service implements SharingService.
type Service struct {
	chroniclev1.UnimplementedSharingServiceServer

	store    store.Store
	accounts *accountstore.Store
	access   *access.Checker
	now      func() time.Time
}

// New returns the service.
func New(sessions store.Store, accounts *accountstore.Store, checker *access.Checker, now func() time.Time) *Service {
	return &Service{store: sessions, accounts: accounts, access: checker, now: now}
}
