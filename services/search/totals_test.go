package search

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

type teamRequest = chroniclev1.GetTeamReportRequest

// staff has people from first up to end, who each spend 100 tokens on every model in the test sessions' week.
func (o *organisation) staff(first, end int, teams []string, models ...string) {
	for i := first; i < end; i++ {
		o.as(fmt.Sprint("person", i), member, teams...).put(storetest.Log("s"+strings.Join(models, ""), storetest.Turn(0, "a secret", func(t *chroniclev1.Turn) {
			for _, model := range models {
				t.ModelCalls = append(t.ModelCalls, &chroniclev1.ModelCall{Model: model, Usage: &chroniclev1.Usage{InputTokens: new(int64(100))}})
			}
		})))
	}
}

func (o *organisation) teamReport(c client, request *teamRequest) (*chroniclev1.GetTeamReportResponse, error) {
	response, err := chroniclev1.NewTotalsServiceClient(o.conn).GetTotals(c.ctx, &chroniclev1.GetTotalsRequest{Report: request})
	return response.GetReport(), err
}

// firstWeek describes the test sessions' week of a team.
func (o *organisation) firstWeek(c client, team string) string {
	report := must(o.teamReport(c, &teamRequest{Team: team, Since: "2026-03-04", Until: "2026-03-05"}))
	require.Len(o, report.GetWeeks(), 1)
	require.NotRegexp(o, "person|secret", report.String())
	week := report.GetWeeks()[0]
	text := fmt.Sprintf("%d by %d", report.GetTotal().GetUsage().GetInputTokens(), week.GetPeople())
	if week.GetWithheld() != 0 {
		text += " " + auth.Word(week.GetWithheld())
	}
	for _, row := range report.GetRows() {
		text += fmt.Sprintf(" [%s]=%d", row.GetKey(), row.GetUsage().GetInputTokens())
	}
	if week.GetLacksLatecomers() {
		text += " and latecomers"
	}
	return text
}

var pay, web = []string{"pay"}, []string{"web"}

func TestWhoMayAskForWhichTotals(t *testing.T) {
	o := onSQLite(t)
	o.wait(7 * day)
	o.staff(0, 5, pay, "x")
	o.staff(5, 7, web, "x")
	boss, root := o.as("boss", lead, "pay"), o.as("root", admin)
	for name, c := range map[string]struct {
		caller  client
		request *teamRequest
		want    codes.Code
	}{
		"a member":            {o.as("person0", member, "pay"), &teamRequest{Team: "pay"}, codes.PermissionDenied},
		"a lead's only team":  {boss, &teamRequest{}, codes.OK},
		"in another case":     {boss, &teamRequest{Team: " Pay", By: "Agent"}, codes.OK},
		"another's team":      {boss, &teamRequest{Team: "web"}, codes.PermissionDenied},
		"a lead's org":        {boss, &teamRequest{Org: true}, codes.PermissionDenied},
		"one of two teams":    {o.as("both", lead, "pay", "web"), &teamRequest{}, codes.InvalidArgument},
		"a lead of nothing":   {o.as("none", lead), &teamRequest{}, codes.FailedPrecondition},
		"any team":            {root, &teamRequest{Team: "pay"}, codes.OK},
		"the organisation":    {root, &teamRequest{Org: true}, codes.OK},
		"a small team":        {root, &teamRequest{Team: "web"}, codes.FailedPrecondition},
		"no such team":        {root, &teamRequest{Team: "ops"}, codes.NotFound},
		"by something finer":  {root, &teamRequest{By: "repository"}, codes.InvalidArgument},
		"the week under way":  {root, &teamRequest{Since: "1d"}, codes.InvalidArgument},
		"more than a year":    {root, &teamRequest{Since: "2y"}, codes.InvalidArgument},
		"a time that is none": {root, &teamRequest{Until: "soon"}, codes.InvalidArgument},
	} {
		assert.Equal(t, c.want, code(o.teamReport(c.caller, c.request)), name)
	}
	weeks := must(o.teamReport(boss, &teamRequest{Until: "2030-01-01"})).GetPeriod()
	assert.Equal(t, "2026-02-09 00:00:00 +0000 UTC 2026-03-09 00:00:00 +0000 UTC", fmt.Sprint(weeks.GetStartTime().AsTime(), weeks.GetEndTime().AsTime()))

	o.insights.MinTeamSize = 2
	o = o.replica()
	assert.Equal(t, "200 by 2 [x]=200", o.firstWeek(o.as("both", lead, "pay", "web"), "web"))
}

func TestWhatTooFewUsedIsFolded(t *testing.T) {
	o := onSQLite(t)
	o.wait(7 * day)
	boss := o.as("boss", lead, "pay")
	o.staff(0, 4, pay, "x", "y")
	o.as("service:robot", member, "pay").put(session("a", "acme/shop", "chore"))
	assert.Equal(t, "0 by 0 few", o.firstWeek(boss, "pay"))
	o.staff(4, 5, pay, "x", "y")
	o.staff(5, 6, pay, "x")
	o.staff(0, 1, pay, "rare")
	assert.Equal(t, "1200 by 6 [x]=600 [y]=480 []=120", o.firstWeek(boss, "pay"), "in steps of 60")
}

func TestARowThatEveryoneUsedIsNeverFolded(t *testing.T) {
	o := onSQLite(t)
	o.wait(7 * day)
	o.staff(0, 7, pay, "x")
	o.staff(0, 3, pay)
	assert.Equal(t, "700 by 7 [x]=700 []=0", o.firstWeek(o.as("boss", lead, "pay"), "pay"))
}

func TestTotalsThatDifferByTooFewAreNotBothShown(t *testing.T) {
	o := onSQLite(t)
	o.wait(7 * day)
	root := o.as("root", admin, "pay")
	o.staff(0, 5, pay, "x", "y")
	o.staff(5, 6, web, "x", "y")
	assert.Equal(t, "0 by 0 overlap", o.firstWeek(root, "pay"))
	assert.Equal(t, "0 by 0 overlap", o.firstWeek(o.as("root", lead, "pay"), "pay"), "a lesser token of the same person")
	assert.Equal(t, "1000 by 5 [x]=500 [y]=500", o.firstWeek(o.as("boss", lead, "pay"), "pay"))

	o = onSQLite(t)
	o.wait(7 * day)
	root = o.as("root", admin)
	o.staff(0, 5, pay, "x", "y")
	o.staff(5, 6, web, "x", "y")
	o.staff(6, 10, web, "x")
	assert.Equal(t, "1600 by 10 [x]=1040 [y]=560", o.firstWeek(root, ""))
	assert.Equal(t, "1000 by 5 [x]=500 [y]=500", o.firstWeek(root, "pay"))
	o.staff(9, 10, web, "z")
	assert.Equal(t, "0 by 0 overlap", o.firstWeek(root, "web"), "the two teams, less the organisation as it was, are one person's late sync")
	assert.Equal(t, "0 by 0 overlap", o.firstWeek(o.as("service:new", lead, "web"), "web"), "an administrator could have made this account")
	assert.Equal(t, "700 by 5 [x]=490 []=210", o.firstWeek(o.as("boss", lead, "web"), "web"))

}

func TestAReportedWeekChangesByEnoughPeopleOrNone(t *testing.T) {
	onBothStores(t, func(t *testing.T, o *organisation) {
		o.wait(7 * day)
		boss := o.as("boss", lead, "pay")
		o.staff(0, 6, pay, "x")
		assert.Equal(t, "600 by 6 [x]=600", o.firstWeek(boss, "pay"))
		o.wait(day)
		o.staff(0, 1, web, "x")
		assert.Equal(t, "600 by 6 [x]=600", o.firstWeek(boss, "pay"), "one has left")
		o.staff(6, 10, pay, "x")
		assert.Equal(t, "600 by 6 [x]=600 and latecomers", o.firstWeek(boss, "pay"))
		o.staff(10, 11, pay, "x")
		assert.Equal(t, "1100 by 11 [x]=1100", o.firstWeek(boss, "pay"))
	})
}

func TestOnePersonChangesNoReportedFigure(t *testing.T) {
	onBothStores(t, func(t *testing.T, o *organisation) {
		o.wait(7 * day)
		boss := o.as("boss", lead, "pay")
		o.staff(0, 9, pay, "x")
		var together sync.WaitGroup
		for range 3 {
			together.Go(func() { assert.Equal(t, "900 by 9 [x]=900", o.firstWeek(boss, "pay")) })
		}
		together.Wait()
		const unchanged = "900 by 9 [x]=900 and latecomers"
		o.staff(0, 1, pay, "y")
		assert.Equal(t, unchanged, o.firstWeek(boss, "pay"), "one has synced more")
		o.staff(1, 5, pay)
		assert.Equal(t, unchanged, o.firstWeek(boss, "pay"), "five have changed, but only one has spent")
		must(o.accounts.EraseUser(t.Context(), &chroniclev1.EraseUserRequest{User: "person8"}))
		assert.Equal(t, unchanged, o.replica().firstWeek(o.as("other boss", lead, "pay"), "pay"), "one is erased")
		o.staff(1, 5, pay, "y")
		assert.Equal(t, "1300 by 8 [x]=780 [y]=520 []=0", o.firstWeek(boss, "pay"))
	})
}

func TestCommonTipsAreCountedErasedAndExpired(t *testing.T) {
	o := onSQLite(t)
	o.wait(7 * day)
	boss := o.as("boss", lead, "pay")
	note := func(person int, week string, ids ...string) codes.Code {
		c := o.as(fmt.Sprint("person", person), member, "pay")
		return code(chroniclev1.NewTotalsServiceClient(o.conn).NoteTips(c.ctx, &chroniclev1.NoteTipsRequest{Week: week, Ids: ids}))
	}
	tips := func() *chroniclev1.TeamTips { return must(o.teamReport(boss, &teamRequest{})).GetTips() }
	assert.Equal(t, codes.InvalidArgument, note(0, "today"))
	assert.Equal(t, codes.InvalidArgument, note(0, "", "some words"))
	for person, ids := range [][]string{{"a", "b", "c"}, {"b", "a"}, {"b"}, nil} {
		require.Equal(t, codes.OK, note(person, "", ids...))
	}
	assert.Nil(t, tips())
	note(4, "2026-03-08")
	common := tips()
	assert.EqualValues(t, 5, common.GetPeople())
	require.Len(t, common.GetTips(), 2)
	assert.Equal(t, []any{"b", int32(3), "a", int32(2)}, []any{common.Tips[0].Id, common.Tips[0].People, common.Tips[1].Id, common.Tips[1].People})

	note(2, "", "a")
	assert.Equal(t, common.String(), tips().String(), "one person's tips have changed")

	week := common.GetStartTime().AsTime()
	must(o.accounts.EraseUser(t.Context(), &chroniclev1.EraseUserRequest{User: "person0"}))
	assert.Len(t, must(o.accountStore.Tips(t.Context(), week)), 4)

	o.staff(1, 6, pay, "x")
	o.settings.RetentionDays = 8
	o = o.replica()
	assert.Equal(t, "0 by 0 expired", o.firstWeek(o.with(boss.token), "pay"))
	require.NoError(t, o.teams.ForgetOldWeeks(t.Context()))
	assert.Empty(t, must(o.accountStore.Tips(t.Context(), week)))
	editions, showings, err := o.accountStore.Editions(t.Context(), nil, nil, week, o.clock())
	require.NoError(t, err)
	assert.Empty(t, editions)
	assert.Empty(t, showings)
}
