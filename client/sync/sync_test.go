package sync

import (
	"context"
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/host"
	"github.com/chronicle/chronicle/internal/platform/config"
)

// A pair is a syncer between two real stores.
type pair struct {
	*Syncer
	t *testing.T
}

func newPair(t *testing.T) pair {
	open := func() grpc.ClientConnInterface {
		settings := config.Default()
		settings.Home = t.TempDir()
		services, err := host.Open(t.Context(), settings, slog.New(slog.DiscardHandler), time.Now)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, services.Close()) })
		return services.Conn()
	}
	return pair{t: t, Syncer: &Syncer{
		Home: t.TempDir(), Server: "https://chronicle.example", Local: open(), Remote: open(), MachineID: "laptop", Now: time.Now,
	}}
}

// write stores a session on the laptop, with a turn for each prompt.
func (p pair) write(id, repository string, prompts ...string) {
	upload := &chroniclev1.Upload{Copy: &chroniclev1.Copy{
		Source: "test", Machine: p.MachineID, Fidelity: chroniclev1.Fidelity_FIDELITY_LOG, Session: &chroniclev1.Session{Id: id, Agent: "copilot-cli"},
	}}
	for i, prompt := range prompts {
		at := timestamppb.New(time.Date(2026, 3, 2, 9, i, 0, 0, time.UTC))
		upload.Turns = append(upload.Turns, &chroniclev1.Turn{Time: at, Repository: repository, Prompt: prompt})
	}
	reply, err := chroniclev1.NewIngestServiceClient(p.Local).UploadSessions(p.t.Context(), &chroniclev1.UploadSessionsRequest{Uploads: []*chroniclev1.Upload{upload}})
	require.NoError(p.t, err)
	require.Equal(p.t, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED, reply.GetResults()[0].GetOutcome(), reply)
}

func (p pair) sync() Result {
	result, err := p.Run(p.t.Context(), Options{Agree: true})
	require.NoError(p.t, err)
	return result
}

// turnsIn returns the number of turns in each of a store's sessions.
func (p pair) turnsIn(store grpc.ClientConnInterface) map[string]int32 {
	listed, err := chroniclev1.NewSearchServiceClient(store).ListSessions(p.t.Context(), &chroniclev1.ListSessionsRequest{})
	require.NoError(p.t, err)
	turns := map[string]int32{}
	for _, session := range listed.GetSessions() {
		turns[session.GetId()] = session.GetTurnCount()
	}
	return turns
}

func TestOnlyWhatChangedIsSent(t *testing.T) {
	p := newPair(t)
	p.write("grows", "acme/shop", "one", "two", "three", "four")
	p.write("rests", "acme/shop", "one")
	assert.Equal(t, 2, p.sync().Sent)
	assert.Zero(t, p.sync().Sent)

	p.write("grows", "acme/shop", "one", "two", "three", "four", "five")
	result := p.sync()
	assert.Equal(t, 1, result.Sent)
	assert.LessOrEqual(t, result.Turns, 2, "the new turn, and the last one sent before")
	assert.Equal(t, map[string]int32{"grows": 5, "rests": 1}, p.turnsIn(p.Remote))
}

func TestADryRunChangesNothing(t *testing.T) {
	p := newPair(t)
	p.write("s", "acme/shop", "one")
	result, err := p.Run(t.Context(), Options{DryRun: true})
	require.NoError(t, err)
	assert.Equal(t, 1, result.Backlog())
	assert.Empty(t, p.turnsIn(p.Remote))
	state, err := os.ReadDir(p.Home)
	require.NoError(t, err)
	assert.Empty(t, state)
}

func TestASecondAccountNeedsConsent(t *testing.T) {
	p := newPair(t)
	p.write("s", "acme/shop", "one")
	p.sync()
	p.Server, p.Remote = "https://other.example", newPair(t).Remote
	_, err := p.Run(t.Context(), Options{})
	require.ErrorAs(t, err, new(*ConsentError))
	assert.Empty(t, p.turnsIn(p.Remote))
	assert.Equal(t, 1, p.sync().Sent)
}

// losesReplies is a connection on which uploads arrive, but their replies do not.
type losesReplies struct{ grpc.ClientConnInterface }

func (c losesReplies) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	err := c.ClientConnInterface.Invoke(ctx, method, request, reply, options...)
	if method == chroniclev1.IngestService_UploadSessions_FullMethodName {
		return status.Error(codes.Internal, "the connection broke")
	}
	return err
}

func TestAnUploadWithNoReplyIsSentAgainAndCountsOnce(t *testing.T) {
	p := newPair(t)
	p.write("s", "acme/shop", "one", "two")
	account := p.Remote
	p.Remote = losesReplies{account}
	_, err := p.Run(t.Context(), Options{Agree: true})
	require.Error(t, err)
	state, err := p.Status(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 1, state.Backlog())
	assert.Contains(t, state.LastError, "the connection broke")

	p.Remote = account
	assert.Equal(t, 1, p.sync().Sent)
	assert.Equal(t, map[string]int32{"s": 2}, p.turnsIn(account))
}

func TestANewExclusionTakesBackWhatWasSent(t *testing.T) {
	p := newPair(t)
	p.write("work", "acme/shop", "one")
	p.write("sent", "ann/diary", "one")
	p.sync()
	p.Exclusions = &chroniclev1.Exclusions{Repositories: []string{"ann/diary"}}
	p.write("unsent", "ann/diary", "two")
	assert.Len(t, p.sync().Kept, 2)
	assert.Equal(t, map[string]int32{"work": 1}, p.turnsIn(p.Remote))
	assert.Len(t, p.turnsIn(p.Local), 3)
}

func TestAWithdrawalHoldsUntilItIsUndone(t *testing.T) {
	p := newPair(t)
	p.write("s", "acme/shop", "one")
	p.sync()
	require.NoError(t, p.Withdraw([]string{"s"}))
	p.sync()
	p.write("s", "acme/shop", "one", "two")
	assert.Equal(t, map[string]string{"s": ReasonWithdrawn}, p.sync().Kept)
	assert.Empty(t, p.turnsIn(p.Remote))

	require.NoError(t, p.UndoWithdrawal(t.Context(), []string{"s"}))
	p.sync()
	assert.Equal(t, map[string]int32{"s": 2}, p.turnsIn(p.Remote))
}

func TestDeletionsGoBothWays(t *testing.T) {
	p := newPair(t)
	for _, id := range []string{"deleted-here", "deleted-there", "kept"} {
		p.write(id, "acme/shop", "one")
	}
	p.sync()
	require.NoError(t, p.Delete(t.Context(), "deleted-here"))
	require.NoError(t, bury(t.Context(), p.Remote, "deleted-there"))
	result, err := p.Run(t.Context(), Options{Reconcile: true})
	require.NoError(t, err)
	assert.Equal(t, 1, result.Dropped)
	assert.Equal(t, map[string]int32{"kept": 1}, p.turnsIn(p.Local))
	assert.Equal(t, map[string]int32{"kept": 1}, p.turnsIn(p.Remote))
}
