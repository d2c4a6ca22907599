// Package sessions implements SearchService: it searches, lists and returns the sessions that a caller may see.
package sessions

import (
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/access"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Service implements SearchService.
type Service struct {
	chroniclev1.UnimplementedSearchServiceServer

	store  store.Store
	access *access.Checker
}

// New returns the service.
func New(sessions store.Store, checker *access.Checker) *Service {
	return &Service{store: sessions, access: checker}
}
