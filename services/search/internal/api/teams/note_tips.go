package teams

import (
	"context"
	"errors"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/services/search/internal/api"
)

// NoteTips implements TotalsService.
func (s *Service) NoteTips(ctx context.Context, request *chroniclev1.NoteTipsRequest) (*chroniclev1.NoteTipsResponse, error) {
	caller, now := auth.From(ctx), s.now()
	if caller.Token == nil {
		return nil, api.ErrNoAccounts
	}
	p, err := period.Parse(inUTC{since: request.GetWeek()}, now)
	if err != nil {
		return nil, api.Invalid(err)
	}
	week := period.WeekOf(p.OrLast(period.Week, now).Since)
	if age := now.Sub(week); age < period.Week || age > mostWeeks*period.Week {
		return nil, api.Invalid(errors.New("week must be one that has finished, in the last year"))
	}
	err = s.accounts.NoteTips(ctx, week, &storagev1.TipNote{User: caller.User, Ids: request.GetIds()})
	return &chroniclev1.NoteTipsResponse{}, api.Status(err)
}

// ForgetOldWeeks drops what was kept for the reports of weeks that retention has reached.
func (s *Service) ForgetOldWeeks(ctx context.Context) error {
	if first := s.firstKeptWeek(); !first.IsZero() {
		return s.accounts.ForgetWeeks(ctx, first)
	}
	return nil
}
