// Package access decides which sessions a caller may read, and records the reads of other people's.
package access

import (
	"time"

	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A Checker applies the shares in one store. Its errors are gRPC statuses.
type Checker struct {
	store    store.Store
	accounts *accountstore.Store
	now      func() time.Time
}

// NewChecker returns the checker for a store.
func NewChecker(sessions store.Store, accounts *accountstore.Store, now func() time.Time) *Checker {
	return &Checker{store: sessions, accounts: accounts, now: now}
}
