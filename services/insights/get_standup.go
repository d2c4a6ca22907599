package insights

import (
	"context"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/standup"
)

// GetStandup implements InsightsService.
func (s *Service) GetStandup(ctx context.Context, request *chroniclev1.GetStandupRequest) (*chroniclev1.GetStandupResponse, error) {
	w, err := s.window(request, day)
	if err != nil {
		return nil, err
	}
	if w.scope = strings.ToLower(strings.TrimSpace(request.GetScope())); w.scope == "personal" {
		w.scope = ""
	}
	s.noteTips(ctx)
	response, err := report(ctx, s, w, recipe[*chroniclev1.GetStandupResponse]{
		sift: history.WithoutModelCalls,
		build: func(h history.History) *chroniclev1.GetStandupResponse {
			if w.scope != "" {
				return &chroniclev1.GetStandupResponse{Items: standup.TeamItems(h)}
			}
			return &chroniclev1.GetStandupResponse{Items: standup.Items(h)}
		},
	})
	if err != nil {
		return nil, err
	}
	response.Period = w.period()
	if len(response.GetItems()) == 0 {
		earlier, err := s.stats(ctx, w.before(time.Time{}))
		if err != nil {
			return nil, err
		}
		response.LastActiveTime = earlier.GetLastTurnTime()
	}
	return response, nil
}
