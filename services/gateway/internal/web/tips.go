package web

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// mostTips is more than the terminal shows, since a page is easier to skim.
const mostTips = 20

func (s *site) tipsPage(ctx context.Context, v *visit) error {
	v.Title, v.Section = "Tips", "tips"
	f := v.Filter
	tips, err := s.insights.GetTips(ctx, &chroniclev1.GetTipsRequest{
		Limit: mostTips, Since: f.Since, Until: f.Until, Tz: f.Tz, Repo: f.Repo, Branch: f.Branch, Agent: f.Agent,
	})
	if err != nil {
		return err
	}
	return v.show("tips", tips)
}

func (s *site) costTipsPage(ctx context.Context, v *visit) error {
	v.Title, v.Section = "Cost tips", "cost-tips"
	f := v.Filter
	tips, err := s.insights.GetCostTips(ctx, &chroniclev1.GetCostTipsRequest{
		Limit: mostTips, Since: f.Since, Until: f.Until, Tz: f.Tz, Repo: f.Repo, Branch: f.Branch, Agent: f.Agent,
	})
	if err != nil {
		return err
	}
	return v.show("cost_tips", tips)
}
