package insights

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/config"
	"github.com/chronicle/chronicle/internal/rpc"
	"github.com/chronicle/chronicle/services/ingest"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
	"github.com/chronicle/chronicle/services/search"
)

// tokenIsUser takes a token to be its user's name.
type tokenIsUser struct{}

func (tokenIsUser) Verify(_ context.Context, token string) (auth.Caller, error) {
	return auth.Caller{User: token, Role: chroniclev1.Role_ROLE_MEMBER, Scopes: auth.AllScopes}, nil
}

// A fixture is the service over the real ingest and search services, on SQLite.
type fixture struct {
	chroniclev1.InsightsServiceClient
	t       testing.TB
	service *Service
	conn    *grpc.ClientConn
	// user is unique, so that tests share no keys in Redis.
	user  string
	clock atomic.Int64
	// reads counts the calls of ListTurns, and beforeRead runs before the next.
	reads      atomic.Int32
	beforeRead atomic.Pointer[func()]
}

func newFixture(t testing.TB, client redis.UniversalClient) *fixture {
	const credential = "ingest"
	f := &fixture{t: t, user: rand.Text()}
	f.clock.Store(historytest.Start.Add(12 * time.Hour).UnixNano())
	now, log := func() time.Time { return time.Unix(0, f.clock.Load()) }, slog.New(slog.DiscardHandler)

	listener, conn, err := rpc.InMemory(grpc.WithChainUnaryInterceptor(f.watch))
	require.NoError(t, err)
	store, err := search.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "store.db"), now)
	require.NoError(t, err)
	intake, err := ingest.New(ingest.Options{Search: conn, Credential: credential, Keep: config.Default().Keep})
	require.NoError(t, err)
	f.service, err = New(Options{Search: conn, Redis: client, Now: now, Log: log})
	require.NoError(t, err)

	server := rpc.NewServer(rpc.ServerOptions{Guard: auth.Guard{Verifier: tokenIsUser{}, IngestCredential: credential}, Log: log})
	store.Register(server)
	intake.Register(server)
	f.service.Register(server)
	go server.Serve(listener) //nolint:errcheck // it returns only once it is stopped
	t.Cleanup(func() {
		server.Stop()
		assert.NoError(t, errors.Join(conn.Close(), store.Close()))
	})
	f.conn, f.InsightsServiceClient = conn, chroniclev1.NewInsightsServiceClient(conn)
	return f
}

func (f *fixture) watch(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	if method == chroniclev1.SearchService_ListTurns_FullMethodName {
		f.reads.Add(1)
		if run := f.beforeRead.Swap(nil); run != nil {
			(*run)()
		}
	}
	return invoke(ctx, method, request, reply, conn, options...)
}

func (f *fixture) as(user string) context.Context {
	return metadata.AppendToOutgoingContext(f.t.Context(), "authorization", "Bearer "+user)
}

func (f *fixture) upload(user string, h history.History) {
	request := &chroniclev1.UploadSessionsRequest{}
	for _, s := range h {
		c := &chroniclev1.Copy{Source: "test", Machine: "laptop", Fidelity: chroniclev1.Fidelity_FIDELITY_LOG, Session: s.GetSession()}
		request.Uploads = append(request.Uploads, &chroniclev1.Upload{Copy: c, Turns: s.GetTurns()})
	}
	response, err := chroniclev1.NewIngestServiceClient(f.conn).UploadSessions(f.as(user), request)
	assert.NoError(f.t, err)
	for _, result := range response.GetResults() {
		assert.Equal(f.t, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED, result.GetOutcome(), result.GetReason())
	}
}

// ask uploads a session with one prompt, in place of any with that id.
func (f *fixture) ask(id, text string) {
	f.upload(f.user, historytest.Of(historytest.New(id).On("acme/shop", id).Prompt(text)))
}

func (f *fixture) summaries(user string) []string {
	standup, err := f.GetStandup(f.as(user), &chroniclev1.GetStandupRequest{})
	require.NoError(f.t, err)
	var summaries []string
	for _, item := range standup.GetItems() {
		summaries = append(summaries, item.GetSummary())
	}
	return summaries
}

func TestEmptyStandupNamesTheLastActivity(t *testing.T) {
	f := newFixture(t, nil)
	f.clock.Add(int64(10 * day))
	for _, days := range []time.Duration{0, 3} {
		s := historytest.New("a").Wait(days * day).Prompt("Tidy")
		f.upload(f.user, historytest.Of(s))
		standup, err := f.GetStandup(f.as(f.user), &chroniclev1.GetStandupRequest{})
		require.NoError(t, err)
		assert.Empty(t, standup.GetItems())
		assert.Equal(t, s.Last().GetTime().AsTime(), standup.GetLastActiveTime().AsTime())
	}
}

func TestCostIsComparedWithThePeriodBefore(t *testing.T) {
	f := newFixture(t, nil)
	f.upload(f.user, historytest.Times(3, func(s *historytest.Session, i int) { s.Prompt("Tidy").Call(int64(i+1)*1e6, 0, 0, 0) }))
	report, err := f.GetCost(f.as(f.user), &chroniclev1.GetCostRequest{By: "Repo", Since: "2026-09-09", Until: "2026-09-10"})
	require.NoError(t, err)
	assert.InDelta(t, 9, report.GetTotalCost().GetDollars(), 1e-9)
	assert.InDelta(t, 6, report.GetPreviousCost().GetDollars(), 1e-9)
	assert.InDelta(t, 6, report.GetRows()[0].GetPreviousDollars(), 1e-9)
}

func TestASessionThatSpansPagesCountsOnce(t *testing.T) {
	f, s := newFixture(t, nil), historytest.New("long")
	for range 450 {
		s.Prompt("Tidy").Last().Response = strings.Repeat(".", 5000)
	}
	f.upload(f.user, historytest.Of(s))
	tips, err := f.GetTips(f.as(f.user), &chroniclev1.GetTipsRequest{})
	require.NoError(t, err)
	assert.Equal(t, []int32{2, 1, 450}, []int32{f.reads.Load(), tips.GetSessionCount(), tips.GetTurnCount()})
}

func TestBadRequestsAreNamed(t *testing.T) {
	f := newFixture(t, nil)
	for fault, request := range map[string]*chroniclev1.GetCostRequest{
		"Mars/Olympus":     {Tz: "Mars/Olympus"},
		"is not before":    {Since: "2026-09-02", Until: "2026-09-01"},
		"starts at 2030":   {Since: "2030-01-01"},
		`by: "colour"`:     {By: "colour"},
		`pr: "the second"`: {Pr: "the second"},
	} {
		_, err := f.GetCost(f.as(f.user), request)
		assert.Equal(t, codes.InvalidArgument, status.Code(err), fault)
		assert.ErrorContains(t, err, fault)
	}
	report, err := f.GetCost(f.as(f.user), &chroniclev1.GetCostRequest{Since: "99999y", Until: "9999-01-01"})
	require.NoError(t, err)
	assert.NoError(t, report.GetPeriod().GetStartTime().CheckValid())
}
