// Package teams implements TotalsService: it adds up the usage of teams, so that no one can be singled out.
package teams

import (
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/retention"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Service implements TotalsService.
//
// Team totals are priced here, not in insights. Rarely used models are merged into one row to hide
// individuals, and a merged row cannot be priced. Unmerged rows must not leave this service.
type Service struct {
	chroniclev1.UnimplementedTotalsServiceServer

	store       store.Store
	accounts    *accountstore.Store
	prices      *pricing.Table
	minTeamSize int
	retention   retention.Policy
	now         func() time.Time
}

// New returns the service.
func New(sessions store.Store, accounts *accountstore.Store, prices *pricing.Table, minTeamSize int, policy retention.Policy, now func() time.Time) *Service {
	return &Service{store: sessions, accounts: accounts, prices: prices, minTeamSize: minTeamSize, retention: policy, now: now}
}
