package e2e

import (
	"bytes"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func TestTelemetryFollowsARequestAndQuotesNothing(t *testing.T) {
	var mu sync.Mutex
	exported := map[string][][]byte{}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		exported[r.URL.Path] = append(exported[r.URL.Path], body)
	}))
	t.Cleanup(receiver.Close)
	c := cluster.Start(t, cluster.Options{Env: []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + receiver.URL, "CHRONICLE_LOG_LEVEL=debug"}})

	const word, trace = "whimbrel", "4bf92f3577b34da6a3ce929d0e0e4736"
	token := c.Token("alice")
	laptop := c.Laptop(token).Write(logtest.Said("about the " + word))
	require.Len(t, laptop.Found(word), 1)
	for _, path := range []string{"/v1/standup?since=" + word, "/v1/sessions/" + word, "/v1/standup?repo=" + word, "/" + word} {
		cluster.Get(c.URL+path, token)
	}
	require.Equal(t, http.StatusOK, cluster.Do(http.MethodGet, c.URL+"/v1/standup", token, nil, "Traceparent", "00-"+trace+"-00f067aa0ba902b7-01").Status)
	cluster.Get(c.URL+"/v1/standup", token)

	var scraped, logged string
	for _, role := range []string{"gateway", "insights", "ingest", "search"} {
		service := c.Services[role][0]
		scraped += string(cluster.Get("http://"+service.Address("metrics")+"/metrics", "").Body)
		require.NoError(t, service.Stop())
		logged += service.Log()
	}
	for _, metric := range []string{
		"http_server_request_duration_seconds_count", `http_route="/v1/sessions/{id}"`, "rpc_server_call_duration_seconds_count",
		"chronicle_ingest_turns_total", "chronicle_ingest_redactions_total", "chronicle_insights_cache_total",
	} {
		assert.True(t, strings.Contains(scraped, metric), metric)
	}
	assert.Contains(t, logged, `"trace_id":"`+trace+`"`)

	mu.Lock()
	defer mu.Unlock()
	var reached []string
	for _, body := range exported["/v1/traces"] {
		var export collector.ExportTraceServiceRequest
		require.NoError(t, proto.Unmarshal(body, &export))
		for _, resource := range export.GetResourceSpans() {
			for _, scope := range resource.GetScopeSpans() {
				for _, span := range scope.GetSpans() {
					if hex.EncodeToString(span.GetTraceId()) == trace {
						reached = append(reached, span.GetName()+" "+scope.GetScope().GetName()+" "+span.String())
					}
				}
			}
		}
	}
	for _, part := range []string{"GET /v1/standup", "InsightsService/GetStandup", "SearchService/ListTurns", "redis", "elasticsearch"} {
		assert.True(t, strings.Contains(strings.Join(reached, "\n"), part), "the trace lacks %s", part)
	}
	metrics := bytes.Join(exported["/v1/metrics"], nil)
	assert.True(t, bytes.Contains(metrics, []byte("chronicle.ingest.turns")))
	for name, signal := range map[string]string{"logs": logged, "scrapes": scraped, "metrics": string(metrics), "traces": string(bytes.Join(exported["/v1/traces"], nil))} {
		assert.False(t, strings.Contains(signal, word) || strings.Contains(signal, token), "%s quote a request", name)
	}
}
