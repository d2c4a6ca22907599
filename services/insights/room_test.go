package insights

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestAPeriodWithTooManyTurnsIsRefusedUnread(t *testing.T) {
	f := newFixture(t, nil)
	f.service.room.mostTurns = 2
	f.upload(f.user, historytest.Times(3, func(s *historytest.Session, _ int) { s.Prompt("Tidy") }))
	_, err := f.GetTips(f.as(f.user), &chroniclev1.GetTipsRequest{Until: "2026-09-12"})
	assert.Equal(t, codes.InvalidArgument, status.Code(err))
	assert.ErrorContains(t, err, "the period has 3 turns, and a report covers 2 at most; choose a shorter one")
	assert.Zero(t, f.reads.Load())
	assert.EqualValues(t, 2, must(f.GetTips(f.as(f.user), &chroniclev1.GetTipsRequest{Until: "2026-09-09"})).GetTurnCount())
}

func TestAPeriodTooLargeToHoldIsRefusedButStillCosted(t *testing.T) {
	f := setup{settings: config.Insights{ReportMB: 1}}.start(t)
	f.upload(f.user, historytest.Times(10, func(s *historytest.Session, _ int) {
		for range 80 {
			s.Prompt(strings.Repeat(".", 1000)).Call(1e6, 0, 0, 0)
		}
	}))
	_, err := f.GetTips(f.as(f.user), &chroniclev1.GetTipsRequest{Since: "2026-09-01", Until: "2026-10-01"})
	assert.Equal(t, codes.InvalidArgument, status.Code(err))
	assert.ErrorContains(t, err, "more than the 1 MiB")
	assert.Empty(t, f.service.room.small, "the seat was not left")
	assert.InDelta(t, 800*3, must(f.GetCost(f.as(f.user), &chroniclev1.GetCostRequest{Until: "2026-10-01"})).GetTotalCost().GetDollars(), 1e-6)
}

func TestOneLargeReportIsBuiltAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		briefly := func() context.Context {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			t.Cleanup(cancel)
			return ctx
		}
		r := newRoom(0)
		large := must(r.enter(briefly(), smallTurns+1))
		assert.Equal(t, codes.DeadlineExceeded, status.Code(second(r.enter(briefly(), smallTurns+1))))

		var small *seat
		for range smallAtOnce {
			small = must(r.enter(briefly(), smallTurns))
		}
		require.Error(t, second(r.enter(briefly(), 1)))
		require.NoError(t, small.hold(briefly(), smallBytes))
		require.Error(t, small.hold(briefly(), smallBytes+1))

		large.leave()
		require.NoError(t, small.hold(briefly(), smallBytes+1))
		assert.NoError(t, second(r.enter(briefly(), 1)), "growing did not free its small seat")
	})
}
