package insights

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/insights/internal/cache"
	"github.com/chronicle/chronicle/services/insights/internal/savings"
	"github.com/chronicle/chronicle/services/insights/internal/tips"
)

// GetTeamReport implements InsightsService. The search service makes the report, and decides each
// time whether the caller may see it, since it is asked for the fingerprint first.
func (s *Service) GetTeamReport(ctx context.Context, request *chroniclev1.GetTeamReportRequest) (*chroniclev1.GetTeamReportResponse, error) {
	current, err := s.totals.GetTotals(ctx, &chroniclev1.GetTotalsRequest{Report: request, FingerprintOnly: true})
	if err != nil {
		return nil, err
	}
	encoded, err := s.cache.Get(ctx, cache.NewKey("team", s.version, auth.From(ctx), current.GetFingerprint()), func() ([]byte, bool, error) {
		totals, err := s.totals.GetTotals(ctx, &chroniclev1.GetTotalsRequest{Report: request})
		if err != nil {
			return nil, false, err
		}
		if common := totals.GetReport().GetTips(); common != nil {
			for _, tip := range common.GetTips() {
				tip.Habit = cmp.Or(tips.Habits()[tip.GetId()], savings.Habits()[tip.GetId()])
			}
			common.Tips = slices.DeleteFunc(common.Tips, func(tip *chroniclev1.TeamTip) bool { return tip.GetHabit() == "" })
		}
		encoded, err := proto.Marshal(totals.GetReport())
		return encoded, totals.GetFingerprint() == current.GetFingerprint(), err
	})
	if err != nil {
		return nil, err
	}
	response := &chroniclev1.GetTeamReportResponse{}
	return response, proto.Unmarshal(encoded, response)
}
