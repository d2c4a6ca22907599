package search

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/services/search/internal/store/elastic/elastictest"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

const (
	ingestCredential = "ingest"
	day              = 24 * time.Hour

	member, lead, admin = chroniclev1.Role_ROLE_MEMBER, chroniclev1.Role_ROLE_LEAD, chroniclev1.Role_ROLE_ADMIN
)

var secret = strings.Repeat("s", 32)

// An organisation is the service behind a real server, on a clock that only the test moves.
type organisation struct {
	testing.TB
	*Service
	conn *grpc.ClientConn
	// open starts another replica on the same store.
	open      func(options Options) *Service
	settings  config.Auth
	insights  config.Insights
	embedding config.Embedding
	elapsed   *atomic.Int64
}

func onSQLite(t testing.TB) *organisation {
	path := filepath.Join(t.TempDir(), "chronicle.db")
	return newOrganisation(t, func(options Options) *Service {
		s, err := OpenSQLite(t.Context(), path, options)
		require.NoError(t, err)
		return s.Service
	})
}

func onElasticsearch(t testing.TB) *organisation {
	settings := elastictest.Settings(t)
	return newOrganisation(t, func(options Options) *Service {
		s, err := OpenElasticsearch(t.Context(), settings, options)
		require.NoError(t, err)
		return s
	})
}

var engines = map[string]func(testing.TB) *organisation{"SQLite": onSQLite, "Elasticsearch": onElasticsearch}

func onBothStores(t *testing.T, test func(*testing.T, *organisation)) {
	for name, start := range engines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, start(t))
		})
	}
}

func newOrganisation(t testing.TB, open func(options Options) *Service) *organisation {
	o := &organisation{TB: t, open: open, settings: config.Auth{Secret: config.Secret(secret)}, insights: config.Default().Insights, elapsed: new(atomic.Int64)}
	return o.replica()
}

// replica starts another server with the organisation's store, clock and present settings.
func (o organisation) replica() *organisation {
	o.Service = o.open(Options{Auth: o.settings, Insights: o.insights, Embedding: o.embedding, Secrets: must(redact.New(nil)), Now: o.clock})
	server := rpc.NewServer(rpc.ServerOptions{
		Guard: auth.Guard{Verifier: o.Verifier(), IngestCredential: ingestCredential}, Log: slog.New(slog.DiscardHandler),
	})
	o.Register(server)
	listener, conn, err := rpc.InMemory()
	require.NoError(o, err)
	o.conn = conn
	go server.Serve(listener) //nolint:errcheck // it returns only once it is stopped
	o.Cleanup(func() {
		conn.Close()
		server.Stop()
		o.Close()
	})
	return &o
}

// clock starts a day after the test sessions, and ticks at each reading so that events have an order.
func (o *organisation) clock() time.Time {
	return storetest.Epoch.Add(day + time.Duration(o.elapsed.Add(int64(time.Microsecond))))
}

func (o *organisation) wait(d time.Duration) { o.elapsed.Add(int64(d)) }

// A client calls every service with one token.
type client struct {
	chroniclev1.SearchServiceClient
	chroniclev1.StoreServiceClient
	chroniclev1.SharingServiceClient
	chroniclev1.AccountServiceClient
	t     testing.TB
	ctx   context.Context
	token string
}

func (o *organisation) with(token string) client {
	return client{
		chroniclev1.NewSearchServiceClient(o.conn), chroniclev1.NewStoreServiceClient(o.conn),
		chroniclev1.NewSharingServiceClient(o.conn), chroniclev1.NewAccountServiceClient(o.conn),
		o.TB, auth.AsIngest(metadata.AppendToOutgoingContext(o.Context(), "authorization", "Bearer "+token), ingestCredential), token,
	}
}

// as returns a client with a bootstrap token that lasts a year.
func (o *organisation) as(user string, role chroniclev1.Role, teams ...string) client {
	token, err := auth.Signer{Secret: secret, Now: o.clock}.Sign(auth.Caller{User: user, Role: role, Teams: teams, Scopes: auth.AllScopes}, 365*day)
	require.NoError(o, err)
	return o.with(token)
}

// must returns a reply, and stops the test if there is none.
func must[T any](reply T, err error) T {
	if err != nil {
		panic(err)
	}
	return reply
}

func code[T any](_ T, err error) codes.Code { return status.Code(err) }

func refusal[T any](_ T, err error) string { return status.Convert(err).Message() }

func session(id, repository string, prompts ...string) *chroniclev1.Upload {
	var turns []*chroniclev1.Turn
	for i, prompt := range prompts {
		turns = append(turns, storetest.Turn(i, prompt, func(t *chroniclev1.Turn) { t.Repository = repository }))
	}
	return storetest.Log(id, turns...)
}

func (c client) put(uploads ...*chroniclev1.Upload) []*chroniclev1.UploadResult {
	return must(c.PutCopies(c.ctx, &chroniclev1.PutCopiesRequest{Uploads: uploads})).GetResults()
}

func (c client) share(id, audience string) {
	must(c.CreateShare(c.ctx, &chroniclev1.CreateShareRequest{SessionId: id, Audience: audience}))
}

func (c client) me() (*chroniclev1.GetCallerResponse, error) {
	return c.GetCaller(c.ctx, &chroniclev1.GetCallerRequest{})
}

func nameOf(s *chroniclev1.Session) string { return s.GetOwner() + "/" + s.GetId() }

// found returns the sessions that a search finds, as owner/id.
func (c client) found(query, scope string) (names []string) {
	for _, hit := range must(c.Search(c.ctx, &chroniclev1.SearchRequest{Query: query, Scope: scope, Limit: 100})).GetHits() {
		names = append(names, nameOf(hit.GetSession()))
	}
	return names
}

// audited returns the audit log, the oldest first, as "actor action user".
func (c client) audited(request *chroniclev1.ListAuditEventsRequest) (lines []string) {
	for _, e := range must(c.ListAuditEvents(c.ctx, request)).GetEvents() {
		lines = append([]string{strings.TrimSpace(e.GetActor() + " " + e.GetAction() + " " + e.GetUser())}, lines...)
	}
	return lines
}
