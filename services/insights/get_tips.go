package insights

import (
	"cmp"
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/tips"
)

const defaultTips = 5

// GetTips implements InsightsService.
func (s *Service) GetTips(ctx context.Context, request *chroniclev1.GetTipsRequest) (*chroniclev1.GetTipsResponse, error) {
	w, err := s.window(request, 7*day)
	if err != nil {
		return nil, err
	}
	s.noteTips(ctx)
	response, err := report(ctx, s, w, recipe[*chroniclev1.GetTipsResponse]{sift: history.WithoutModelCalls, build: tips.Report})
	if err != nil {
		return nil, err
	}
	response.Period = w.period()
	response.Tips, response.OmittedTips = best(response.GetTips(), request.GetLimit())
	return response, nil
}

func best(all []*chroniclev1.Tip, limit int32) (kept []*chroniclev1.Tip, omitted int32) {
	kept = all[:min(len(all), cmp.Or(int(limit), defaultTips))]
	return kept, int32(len(all) - len(kept))
}
