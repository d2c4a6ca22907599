package insights

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/savings"
)

// GetCostTips implements InsightsService.
func (s *Service) GetCostTips(ctx context.Context, request *chroniclev1.GetCostTipsRequest) (*chroniclev1.GetCostTipsResponse, error) {
	w, err := s.window(request, 30*day)
	if err != nil {
		return nil, err
	}
	s.noteTips(ctx)
	branch := w.rest.Branch
	w.rest.Branch = "" // as in GetCost
	response, err := report(ctx, s, w, recipe[*chroniclev1.GetCostTipsResponse]{
		variant: branch, sift: history.OnBranch(branch),
		build: func(h history.History) *chroniclev1.GetCostTipsResponse { return savings.Report(h, s.prices) },
	})
	if err != nil {
		return nil, err
	}
	response.Period = w.period()
	response.Tips, response.OmittedTips = best(response.GetTips(), request.GetLimit())
	return response, nil
}
