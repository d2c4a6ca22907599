package insights

import (
	"cmp"
	"context"
	"fmt"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/cost"
)

const mostCostRows = 10_000

// GetCost implements InsightsService.
func (s *Service) GetCost(ctx context.Context, request *chroniclev1.GetCostRequest) (*chroniclev1.GetCostResponse, error) {
	by, err := cost.ParseGrouping(request.GetBy())
	if err != nil {
		return nil, invalid(err)
	}
	pull, err := cost.ParsePull(request.GetPr())
	if err != nil {
		return nil, invalid(err)
	}
	length := 30 * day
	if pull.Number != "" {
		length = 180 * day
	}
	w, err := s.window(request, length)
	if err != nil {
		return nil, err
	}
	s.noteTips(ctx)
	query := cost.Query{By: by, Zone: w.Zone, Pull: pull, Branch: w.rest.Branch}
	w.rest.Branch = "" // the store knows only the branch that a turn recorded, not the one that it worked for
	response, err := s.cost(ctx, w, query)
	if err != nil {
		return nil, err
	}
	if pull.Number == "" {
		previous, err := s.cost(ctx, w.previous(), query)
		if err != nil {
			return nil, err
		}
		cost.Compare(response, previous)
	}
	cost.Limit(response, cmp.Or(int(request.GetLimit()), mostCostRows))
	response.Period = w.period()
	return response, nil
}

func (s *Service) cost(ctx context.Context, w window, q cost.Query) (*chroniclev1.GetCostResponse, error) {
	ledger := cost.NewLedger(s.prices, q)
	return report(ctx, s, w, recipe[*chroniclev1.GetCostResponse]{variant: fmt.Sprintf("%q %q %q %q", q.By, q.Zone, q.Pull, q.Branch), sift: ledger.Sift, build: ledger.Report})
}
