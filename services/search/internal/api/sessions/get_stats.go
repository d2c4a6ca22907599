package sessions

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/api"
)

// GetStats implements SearchService.
func (s *Service) GetStats(ctx context.Context, request *chroniclev1.GetStatsRequest) (*chroniclev1.GetStatsResponse, error) {
	filter, err := s.access.Filter(ctx, request)
	if err != nil {
		return nil, err
	}
	stats, err := s.store.Stats(ctx, filter)
	return stats, api.Status(err)
}
