package elastic

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/propagation"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"golang.org/x/sync/errgroup"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/elastic/elastictest"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

func open(t testing.TB, settings config.Elasticsearch) *Store {
	t.Helper()
	s, err := Open(t.Context(), settings)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func find(ctx context.Context, t testing.TB, f *storetest.Fixture, text string) (store.Ranking, error) {
	q, err := query.Parse(text)
	require.NoError(t, err)
	return f.Store.Search(ctx, q, store.Filter{Owner: f.Owner}, 0, 10)
}

func TestConformance(t *testing.T) {
	settings := elastictest.Settings(t)
	settings.Shards = 2
	s := open(t, settings)
	storetest.Run(t, s)
	storetest.RunRecords(t, s)
}

func TestReplicasStartTogether(t *testing.T) {
	settings := elastictest.Settings(t)
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			s, err := Open(t.Context(), settings)
			if err != nil {
				return err
			}
			return s.Close()
		})
	}
	require.NoError(t, group.Wait())
	assert.Len(t, elastictest.Indices(t, settings), 3)
}

func TestSearchAtItsBounds(t *testing.T) {
	s := open(t, elastictest.Settings(t))
	s.sessionsPerClause = 3
	f := storetest.New(t, s)
	var uploads []*chroniclev1.Upload
	for i := range 8 {
		uploads = append(uploads, storetest.Log(fmt.Sprint("common", i), storetest.Turn(0, "fix"), storetest.Turn(1, "fix it")),
			storetest.Log(fmt.Sprint("other", i), storetest.Turn(0, "test"), storetest.Turn(1, "test it")))
	}
	f.Put(append(uploads, storetest.Log("apart", storetest.Turn(0, "fix"), storetest.Turn(1, "quagga")), storetest.Log("together", storetest.Turn(0, "fix the test")))...)

	assert.Equal(t, []string{"apart"}, f.Found("fix quagga"), "one rare word makes the search exact")
	assert.Equal(t, []string{"together"}, f.Found("fix test"), "common words are always found within a turn")

	var words []string
	for i := range query.MaxClauses - 2 {
		words = append(words, fmt.Sprintf("pkg/someFile%d.go", i))
	}
	assert.Equal(t, []string{"apart"}, f.Found(strings.Join(words, " ")+" quagga "+strings.Repeat("/a", 300)), "the longest query fits the engine's limits")
}

// The engine that tests usually run on has no security module, so a proxy stands in for it.
func TestCredentialsAndPrivateCA(t *testing.T) {
	settings := elastictest.Settings(t)
	engine := newProxy(t, &settings)
	secured := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if user, password, _ := r.BasicAuth(); user+":"+password != "chronicle:sesame" && (!strings.EqualFold(scheme, "ApiKey") || key != "a2V5") {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		engine.ServeHTTP(w, r)
	}))
	defer secured.Close()
	settings.URL = []string{secured.URL}
	_, err := Open(t.Context(), settings)
	require.ErrorContains(t, err, "certificate")

	settings.CAFile = filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(settings.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secured.Certificate().Raw}), 0o600))
	_, err = Open(t.Context(), settings)
	require.ErrorContains(t, err, "refused the credentials")

	withKey, withPassword := settings, settings
	withKey.APIKey = "a2V5"
	withPassword.Username, withPassword.Password = "chronicle", "sesame"
	assert.NoError(t, open(t, withKey).Ping(t.Context()))
	assert.NoError(t, open(t, withPassword).Ping(t.Context()))
}

func TestATraceReachesTheEngineWithoutText(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	otel.SetTextMapPropagator(propagation.TraceContext{})
	settings := elastictest.Settings(t)
	engine := newProxy(t, &settings)
	f := storetest.New(t, open(t, settings))
	f.Put(storetest.Log("a", storetest.Turn(0, "quagga")))

	ctx, root := provider.Tracer("test").Start(t.Context(), "search")
	engine.set(func(_ http.ResponseWriter, r *http.Request, _ string) bool {
		assert.Contains(t, r.Header.Get("Traceparent"), root.SpanContext().TraceID().String())
		return false
	})
	_, err := find(ctx, t, f, "quagga")
	require.NoError(t, err)

	var names []string
	for _, span := range spans.Ended() {
		names = append(names, span.Name())
		for _, attribute := range span.Attributes() {
			assert.NotContains(t, attribute.Value.String(), "quagga")
			assert.NotContains(t, attribute.Value.String(), f.Owner)
		}
	}
	assert.Equal(t, []string{"elasticsearch search", "elasticsearch mget"}, names)
}
