package web

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/filter"
)

// mostTips is more than the terminal shows, since a page is easier to skim.
const mostTips = 20

func (s *site) tipsPage(ctx context.Context, v *visit) error {
	v.Title, v.Section = "Tips", "tips"
	f := v.Filter
	tips, err := s.insights.GetTips(ctx, filter.Apply(f.Fields, &chroniclev1.GetTipsRequest{Limit: mostTips}))
	if err != nil {
		return err
	}
	return v.show("tips", tips)
}

func (s *site) costTipsPage(ctx context.Context, v *visit) error {
	v.Title, v.Section = "Cost tips", "cost-tips"
	f := v.Filter
	tips, err := s.insights.GetCostTips(ctx, filter.Apply(f.Fields, &chroniclev1.GetCostTipsRequest{Limit: mostTips}))
	if err != nil {
		return err
	}
	return v.show("cost_tips", tips)
}
