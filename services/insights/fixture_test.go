package insights

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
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

// A fixture is the service over the real ingest and search services.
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
	// summings counts the calls of GetTotals that ask for more than a fingerprint.
	summings atomic.Int32
	// tokens has the token of each user who has signed in.
	tokens map[string]string
}

// A setup is how a fixture differs from one person's, on SQLite.
type setup struct {
	redis    redis.UniversalClient
	settings config.Insights
	// governed has real tokens and accounts, for which see signIn.
	governed, elasticsearch bool
}

func newFixture(t testing.TB, client redis.UniversalClient) *fixture {
	return setup{redis: client}.start(t)
}

func (o setup) start(t testing.TB) *fixture {
	const credential = "ingest"
	f := &fixture{t: t, user: rand.Text(), tokens: map[string]string{}}
	f.clock.Store(historytest.Start.Add(12 * time.Hour).UnixNano())
	now, log := func() time.Time { return time.Unix(0, f.clock.Load()) }, slog.New(slog.DiscardHandler)

	secrets, err := config.Default().Redaction.Filter()
	require.NoError(t, err)
	options := search.Options{Secrets: secrets, Now: now}
	if o.governed {
		o.settings.MinTeamSize = 5
		options.Auth, options.Insights = config.Auth{Secret: secret}, o.settings
	}
	store := o.open(t, options)
	var verifier auth.Verifier = tokenIsUser{}
	if o.governed {
		verifier = store.Verifier()
	}
	listener, conn, err := rpc.InMemory(grpc.WithChainUnaryInterceptor(f.watch))
	require.NoError(t, err)
	intake := ingest.New(ingest.Options{Search: conn, Credential: credential, Keep: config.Default().Keep, Secrets: secrets})
	f.service, err = New(Options{Search: conn, Redis: o.redis, Settings: o.settings, Now: now, Log: log})
	require.NoError(t, err)

	server := rpc.NewServer(rpc.ServerOptions{Guard: auth.Guard{Verifier: verifier, IngestCredential: credential}, Log: log})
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

func (o setup) open(t testing.TB, options search.Options) *search.Service {
	if !o.elasticsearch {
		store, err := search.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "store.db"), options)
		require.NoError(t, err)
		return store.Service
	}
	store, err := search.OpenElasticsearch(t.Context(), indices(t), options)
	require.NoError(t, err)
	return store
}

// indices returns settings with a new index prefix, whose indices are deleted when the test ends.
func indices(t testing.TB) config.Elasticsearch {
	engine, prefix := enginetest.Elasticsearch(t), "test-"+strings.ToLower(rand.Text())
	call := func(method, path string) (reply map[string]any) {
		request, err := http.NewRequest(method, engine+"/"+path, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		require.Equal(t, http.StatusOK, response.StatusCode)
		require.NoError(t, json.NewDecoder(response.Body).Decode(&reply))
		return reply
	}
	t.Cleanup(func() {
		for index := range call(http.MethodGet, prefix+"-*/_alias") {
			call(http.MethodDelete, index)
		}
	})
	return config.Elasticsearch{URL: []string{engine}, IndexPrefix: prefix}
}

const secret = "a secret of thirty-two characters or more"

// signIn gives a user of a governed fixture a token.
func (f *fixture) signIn(user string, role chroniclev1.Role, teams ...string) context.Context {
	token, err := auth.Signer{Secret: secret, Now: f.service.now}.Sign(auth.Caller{User: user, Role: role, Teams: teams, Scopes: auth.AllScopes}, 60*day)
	require.NoError(f.t, err)
	f.tokens[user] = token
	return f.as(user)
}

func (f *fixture) watch(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	if method == chroniclev1.SearchService_ListTurns_FullMethodName {
		f.reads.Add(1)
		if run := f.beforeRead.Swap(nil); run != nil {
			(*run)()
		}
	}
	if totals, ok := request.(*chroniclev1.GetTotalsRequest); ok && !totals.GetFingerprintOnly() {
		f.summings.Add(1)
	}
	return invoke(ctx, method, request, reply, conn, options...)
}

func (f *fixture) as(user string) context.Context {
	return metadata.AppendToOutgoingContext(f.t.Context(), "authorization", "Bearer "+cmp.Or(f.tokens[user], user))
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
