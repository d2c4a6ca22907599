package insights

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

const member, lead, admin = chroniclev1.Role_ROLE_MEMBER, chroniclev1.Role_ROLE_LEAD, chroniclev1.Role_ROLE_ADMIN

// everyKindOfBill has two agents' work on three models, in the weeks before and after credits began.
func everyKindOfBill(random *rand.Rand) (h history.History) {
	pick := func(n int) bool { return random.IntN(n) == 0 }
	for i := range 4 {
		s := historytest.New(fmt.Sprint("s", i)).Wait(-time.Duration(96+5*(i%2)) * day)
		s.Session.Agent = []string{agent.CopilotCLI, agent.VSCode}[i/2]
		for turn := range 16 {
			s.Prompt("Tidy")
			for range 1 + random.IntN(3) {
				s.Using([]string{"gpt-5.4", "Claude Sonnet 4.6", "claude-sonnet-4-6", "unheard-of"}[(turn+len(s.Last().GetModelCalls()))%4])
				call := s.Call([]int64{5_000, 272_000, 272_001, 150_000 + random.Int64N(200_000)}[random.IntN(4)], random.Int64N(9_000), random.Int64N(900), random.Int64N(900)).LastCall()
				call.Basis, call.RequestCount = chroniclev1.UsageBasis(1+random.IntN(4)), random.Int32N(3)
				call.OwnProvider, call.BySubagent = pick(10), pick(4)
				switch random.IntN(12) {
				case 0:
					call.Usage = nil
				case 1:
					call.Usage = &chroniclev1.Usage{NanoAiu: new(random.Int64N(1e10))}
				case 2:
					call.Usage.NanoAiu = new(random.Int64N(1e10))
				case 3:
					call.Usage.NanoAiu = new(int64(0))
				case 4, 5:
					call.Usage.PremiumRequests = new(0.33)
				}
			}
		}
		h = append(h, s.SessionTurns)
	}
	return h
}

// addFigures adds a row's figures to those under its key.
func addFigures(to map[string]float64, key string, u *chroniclev1.Usage, c *chroniclev1.Cost) {
	for name, figure := range map[string]float64{
		"input": float64(u.GetInputTokens()), "output": float64(u.GetOutputTokens()), "read": float64(u.GetCacheReadTokens()), "write": float64(u.GetCacheWriteTokens()),
		"credits": float64(u.GetNanoAiu()) / 1e9, "premium": u.GetPremiumRequests(),
		"dollars": c.GetDollars(), "estimated": c.GetEstimatedDollars(), "unpriced": float64(c.GetUnpricedCalls()), "turns": float64(c.GetTurnCount()),
	} {
		to[key+" "+name] += figure
	}
}

func TestATeamsTotalIsTheSumOfItsMembersReports(t *testing.T) {
	for name, o := range map[string]setup{
		"SQLite":         {governed: true},
		"an annual plan": {governed: true, settings: config.Insights{Billing: config.BillingPremiumRequests}},
		"Elasticsearch":  {governed: true, elasticsearch: true},
	} {
		t.Run(name, func(t *testing.T) {
			f, random := o.start(t), rand.New(rand.NewPCG(1, 2))
			people := []string{"ann", "bo", "cy", "di", "ed"}
			for _, person := range people {
				f.signIn(person, member, "pay")
				f.upload(person, everyKindOfBill(random))
			}
			f.signIn("outsider", member, "web")
			f.upload("outsider", everyKindOfBill(random))
			const since, until = "2026-05-25", "2026-06-08"
			for _, by := range []string{"model", "agent"} {
				want, got := map[string]float64{}, map[string]float64{}
				for _, person := range people {
					own := must(f.GetCost(f.as(person), &chroniclev1.GetCostRequest{Since: since, Until: until, By: by}))
					addFigures(want, "total", own.GetTotal(), own.GetTotalCost())
					addFigures(want, "weeks", own.GetTotal(), own.GetTotalCost())
					for _, row := range own.GetRows() {
						addFigures(want, row.GetKey(), row.GetUsage(), row.GetCost())
					}
				}
				team := must(f.GetTeamReport(f.signIn("boss", lead, "pay"), &chroniclev1.GetTeamReportRequest{Since: since, Until: until, By: by}))
				addFigures(got, "total", team.GetTotal().GetUsage(), team.GetTotal().GetCost())
				for _, week := range team.GetWeeks() {
					addFigures(got, "weeks", week.GetTotal().GetUsage(), week.GetTotal().GetCost())
				}
				for _, row := range team.GetRows() {
					addFigures(got, row.GetKey(), row.GetUsage(), row.GetCost())
				}
				require.Len(t, got, len(want))
				for name, figure := range want {
					// A row is within a step of 5% in each of two weeks.
					tolerance := 1 + 0.05*want["total"+name[strings.LastIndex(name, " "):]]
					if strings.HasPrefix(name, "total ") || strings.HasPrefix(name, "weeks ") {
						tolerance = 1e-6
					}
					assert.InDelta(t, figure, got[name], tolerance, name)
				}
				assert.Positive(t, min(want["total unpriced"], want["total estimated"], want["total dollars"]-want["total estimated"]))
				assert.True(t, team.GetTotal().GetCost().GetPartial())
			}
		})
	}
}

func TestATeamsReportIsCachedAndHasItsCommonTips(t *testing.T) {
	f := setup{governed: true, redis: realRedis(t)}.start(t)
	f.clock.Add(int64(7 * day))
	for i := range 5 {
		person := fmt.Sprint(f.user, i)
		f.signIn(person, member, "pay")
		f.upload(person, historytest.Times(4, func(s *historytest.Session, _ int) {
			s.Prompt([]string{"Write the release notes from the merged pull requests and group them by area", "Hello"}[i/3]).Call(1e6, 0, 0, 0)
		}))
	}
	boss := f.signIn(f.user, lead, "pay")
	get := func() *chroniclev1.GetTeamReportResponse {
		return must(f.GetTeamReport(boss, &chroniclev1.GetTeamReportRequest{}))
	}
	assert.Nil(t, get().GetTips())
	assert.InDelta(t, 60, get().GetTotal().GetCost().GetDollars(), 1e-9)
	assert.EqualValues(t, 1, f.summings.Load())
	assert.Zero(t, f.reads.Load())

	for i := range 10 {
		assert.Empty(t, f.summaries(fmt.Sprint(f.user, i%5)))
	}
	assert.EqualValues(t, 5, f.reads.Load(), "each person's week is read once")
	tips := get().GetTips()
	assert.EqualValues(t, 5, tips.GetPeople())
	var lines []string
	for _, tip := range tips.GetTips() {
		lines = append(lines, fmt.Sprint(tip.GetPeople(), " ", tip.GetId(), ": ", tip.GetHabit()))
	}
	assert.Contains(t, lines, "3 repeated-prompt: Typing the same prompt again and again")

	for i := range 5 {
		assert.InDelta(t, 60, get().GetTotal().GetCost().GetDollars(), 1e-9)
		f.upload(fmt.Sprint(f.user, i), historytest.Of(historytest.New("more").Prompt("Tidy").Call(1e6, 0, 0, 0)))
	}
	assert.InDelta(t, 75, get().GetTotal().GetCost().GetDollars(), 1e-9)
	assert.EqualValues(t, 5, f.reads.Load())
}

func TestATeamStandupHasOnlySharedSessions(t *testing.T) {
	f := setup{governed: true}.start(t)
	sharing := chroniclev1.NewSharingServiceClient(f.conn)
	for _, person := range []string{"ann", "bo"} {
		ctx := f.signIn(person, admin, "pay")
		f.upload(person, historytest.Of(
			historytest.New("a").Prompt("Explain refunds to "+person), historytest.New("private").On("acme/hr", "main").Prompt("Explain my salary"),
		))
		must(sharing.CreateShare(ctx, &chroniclev1.CreateShareRequest{SessionId: "a", Audience: "team:pay"}))
	}
	items := func(person, scope string) (lines []string) {
		for _, item := range must(f.GetStandup(f.as(person), &chroniclev1.GetStandupRequest{Scope: scope})).GetItems() {
			lines = append(lines, item.GetOwner()+": "+item.GetSummary())
		}
		return lines
	}
	both := []string{"ann: Explain refunds to ann", "bo: Explain refunds to bo"}
	assert.ElementsMatch(t, both, items("ann", "team"))
	assert.ElementsMatch(t, both, items("ann", "Team"))
	assert.EqualValues(t, 1, f.reads.Load())
	assert.ElementsMatch(t, []string{": Explain refunds to ann", ": Explain my salary"}, items("ann", "personal"))

	must(sharing.DeleteShares(f.as("bo"), &chroniclev1.DeleteSharesRequest{SessionId: "a"}))
	assert.Equal(t, both[:1], items("ann", "team"))

	f.signIn("outsider", admin, "web")
	must(sharing.CreateShare(f.as("bo"), &chroniclev1.CreateShareRequest{SessionId: "a", Audience: "org"}))
	assert.Empty(t, items("outsider", "team"))
	assert.Equal(t, both[1:], items("outsider", "org"))

	_, err := f.GetStandup(f.as("ann"), &chroniclev1.GetStandupRequest{Scope: "everyone"})
	require.Equal(t, codes.InvalidArgument, status.Code(err))
}
