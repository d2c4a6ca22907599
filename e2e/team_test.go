package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestALeadSeesTotalsAndSharedWork(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Env: []string{"CHRONICLE_INSIGHTS_MIN_TEAM_SIZE=3"}})
	var token string
	for i := range 3 {
		token = c.Token(fmt.Sprint("person", i), "--team", "pay")
		lastWeek := upload("old", "Explain the payroll")
		lastWeek.Turns[0].Time = timestamppb.New(time.Now().Add(-7 * 24 * time.Hour))
		lastWeek.Turns[0].ModelCalls = []*chroniclev1.ModelCall{{Model: "gpt-5.4", OwnProvider: true, Usage: &chroniclev1.Usage{InputTokens: new(int64(1e6))}}}
		_, err := chroniclev1.NewIngestServiceClient(c.REST(token)).UploadSessions(t.Context(), batch(lastWeek, upload("new", "Explain the refunds")))
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, cluster.Get(c.URL+"/v1/standup", token).Status)
	}
	_, err := chroniclev1.NewSharingServiceClient(c.GRPC("search", token)).CreateShare(t.Context(), &chroniclev1.CreateShareRequest{SessionId: "new", Audience: "team:pay"})
	require.NoError(t, err)
	assert.Equal(t, http.StatusForbidden, cluster.Get(c.URL+"/v1/team", token).Status)

	lead := c.Laptop(c.Token("lead", "--role", "lead", "--team", "pay"))
	text := lead.Run("team")
	t.Log(text)
	assert.Regexp(t, `gpt-5.4 +100% +3 +3.0M +~\$7.50`, text)
	assert.Contains(t, text, "withheld: fewer than 3 were active")
	assert.Contains(t, text, "among the 3 people whose tips are known")
	assert.NotRegexp(t, `person\d|payroll`, text)
	assert.Contains(t, lead.Run("team", "pay", "--by", "agent", "--format", "csv"), "\nagent,copilot-cli,,3,3000000,,,,,,7.5,7.5,0,0,\n")
	report := &chroniclev1.GetTeamReportResponse{}
	lead.JSON(report, "team")
	assert.InDelta(t, 7.5, report.GetTotal().GetCost().GetDollars(), 1e-9)
	_, stderr, err := lead.Try("team", "--org")
	require.Error(t, err)
	assert.Contains(t, stderr, "need the admin role")

	standup := lead.Run("standup", "--scope", "team")
	assert.Contains(t, standup, "person2  acme/shop  main\n    Explain the refunds")
	assert.NotRegexp(t, "person[01]", standup)
	assert.Contains(t, lead.Run("standup", "--scope", "org", "--format", "markdown"), "- person2: Explain the refunds")
}
