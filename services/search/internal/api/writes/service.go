// Package writes implements StoreService: it stores and removes what ingest has checked and filtered.
package writes

import (
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/retention"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Service implements StoreService.
type Service struct {
	chroniclev1.UnimplementedStoreServiceServer

	store     store.Store
	accounts  *accountstore.Store
	retention retention.Policy
}

// New returns the service.
func New(sessions store.Store, accounts *accountstore.Store, policy retention.Policy) *Service {
	return &Service{store: sessions, accounts: accounts, retention: policy}
}
