package e2e

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	collectorlogs "go.opentelemetry.io/proto/otlp/collector/logs/v1"
	collectormetrics "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	commonv1 "go.opentelemetry.io/proto/otlp/common/v1"
	logsv1 "go.opentelemetry.io/proto/otlp/logs/v1"
	metricsv1 "go.opentelemetry.io/proto/otlp/metrics/v1"
	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/redact"
)

// copilotSpan is a span of a session's only trace, an hour ago. Attributes alternate between keys and values.
func copilotSpan(session string, id byte, operation string, attributes ...string) *tracev1.Span {
	at := uint64(time.Now().Add(-time.Hour).Truncate(time.Hour).UnixNano()) + uint64(id)
	span := &tracev1.Span{TraceId: fmt.Appendf(nil, "%16s", session), SpanId: []byte{7: id}, StartTimeUnixNano: at, EndTimeUnixNano: at + 1e9}
	if id != 1 {
		span.ParentSpanId = []byte{7: 1}
	}
	span.Attributes = pairs(append(attributes, "gen_ai.operation.name", operation, "gen_ai.conversation.id", session))
	return span
}

// codexEvent is an event of a thread's, some seconds after an hour ago.
func codexEvent(second int, thread, name string, attributes ...string) *logsv1.LogRecord {
	return &logsv1.LogRecord{
		ObservedTimeUnixNano: uint64(time.Now().Add(-time.Hour + time.Duration(second)*time.Second).UnixNano()),
		Attributes:           pairs(append(attributes, "event.name", "codex."+name, "conversation.id", thread)),
	}
}

func pairs(keysAndValues []string) (attributes []*commonv1.KeyValue) {
	for pair := range slices.Chunk(keysAndValues, 2) {
		attributes = append(attributes, &commonv1.KeyValue{Key: pair[0], Value: &commonv1.AnyValue{Value: &commonv1.AnyValue_StringValue{StringValue: pair[1]}}})
	}
	return attributes
}

func traces(spans ...*tracev1.Span) *collector.ExportTraceServiceRequest {
	return &collector.ExportTraceServiceRequest{ResourceSpans: []*tracev1.ResourceSpans{{ScopeSpans: []*tracev1.ScopeSpans{{Spans: spans}}}}}
}

func sessionOn(t *testing.T, c *cluster.Cluster, token, id string) (*chroniclev1.GetSessionResponse, error) {
	return chroniclev1.NewSearchServiceClient(c.REST(token)).GetSession(t.Context(), &chroniclev1.GetSessionRequest{Id: id})
}

func TestOTLP(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Replicas: 2, Env: []string{"CHRONICLE_POLICY_EXCLUDE=acme/secret"}})
	token := c.Token("alice")
	post := func(token string, spans ...*tracev1.Span) cluster.Reply {
		encoded, err := proto.Marshal(traces(spans...))
		require.NoError(t, err)
		var body bytes.Buffer
		zipped := gzip.NewWriter(&body)
		_, err = zipped.Write(encoded)
		require.NoError(t, errors.Join(err, zipped.Close()))
		return cluster.Do(http.MethodPost, c.URL+"/v1/traces", token, body.Bytes(), "Content-Type", "application/x-protobuf", "Content-Encoding", "gzip")
	}
	secret := "ghp_" + strings.Repeat("aB3xZ9", 2) + "Qw7Lk2Mn8Rt5Yp1Vc4Hs6Jd0"
	work := func(id, repository string) []*tracev1.Span {
		return []*tracev1.Span{
			copilotSpan(id, 2, "chat", "gen_ai.usage.input_tokens", "900"),
			copilotSpan(id, 3, "execute_tool", "gen_ai.tool.name", "bash", "gen_ai.tool.call.arguments", `{"command":"git commit -m x"}`, "gen_ai.tool.call.result", "[main 4be91c7] x"),
			copilotSpan(id, 1, "invoke_agent", "copilot_chat.user_request", "tune it with "+secret, "github.copilot.git.repository", repository),
		}
	}

	t.Run("spans come over both protocols, twice and before their root", func(t *testing.T) {
		for _, span := range work("mixed", "acme/shop") {
			require.Equal(t, http.StatusOK, post(token, span).Status)
			_, err := collector.NewTraceServiceClient(c.GRPC("ingest", token)).Export(t.Context(), traces(span))
			require.NoError(t, err)
		}
		got, err := sessionOn(t, c, token, "mixed")
		require.NoError(t, err)
		require.Len(t, got.Turns, 1)
		assert.Equal(t, []any{"tune it with " + redact.Mask, int64(900), "acme/shop"}, []any{got.Turns[0].Prompt, got.Session.Usage.GetInputTokens(), got.Session.Refs[0].Repository})
	})

	t.Run("a service account's spans keep their usage and lose their text", func(t *testing.T) {
		shared := c.Token(auth.ServicePrefix + "collector")
		require.Equal(t, http.StatusOK, post(shared, work("pooled", "acme/shop")...).Status)
		got, err := sessionOn(t, c, shared, "pooled")
		require.NoError(t, err)
		assert.EqualValues(t, 900, got.Session.Usage.GetInputTokens())
		assert.NotRegexp(t, "tune|commit|4be91c7", got.String())
	})

	t.Run("an excluded repository takes its earlier spans with it", func(t *testing.T) {
		spans := work("hidden", "acme/secret")
		for _, span := range append(spans, spans[0]) {
			require.Equal(t, http.StatusOK, post(token, span).Status)
		}
		_, err := sessionOn(t, c, token, "hidden")
		assert.Equal(t, codes.NotFound, status.Code(err))
	})

	t.Run("a body that repeats the history may be larger than any message", func(t *testing.T) {
		history := `[{"role":"tool","content":"` + strings.Repeat("output ", 150_000) + `"}]`
		var spans []*tracev1.Span
		for i := range byte(18) {
			spans = append(spans, copilotSpan("long", 2+i, "chat", "gen_ai.input.messages", history, "gen_ai.usage.input_tokens", "1"))
		}
		require.Equal(t, http.StatusOK, post(token, spans...).Status)
		got, err := sessionOn(t, c, token, "long")
		require.NoError(t, err)
		assert.EqualValues(t, 18, got.Session.Usage.GetInputTokens())
	})

	t.Run("what cannot be taken is refused in OTLP's terms", func(t *testing.T) {
		timeless := copilotSpan("timeless", 1, "chat")
		timeless.StartTimeUnixNano = 0
		response := &collector.ExportTraceServiceResponse{}
		require.NoError(t, proto.Unmarshal(post(token, timeless).Body, response))
		assert.EqualValues(t, 1, response.GetPartialSuccess().GetRejectedSpans())

		assert.Equal(t, http.StatusUnauthorized, post("").Status)
		_, err := collector.NewTraceServiceClient(c.GRPC("ingest", "")).Export(t.Context(), traces())
		assert.Equal(t, codes.Unauthenticated, status.Code(err))
		for body, want := range map[string]int{`{}`: http.StatusOK, `{"resourceSpans":[`: http.StatusBadRequest, strings.Repeat("[", 500): http.StatusBadRequest} {
			assert.Equal(t, want, cluster.Do(http.MethodPost, c.URL+"/v1/traces", token, []byte(body)).Status)
		}
		assert.Equal(t, http.StatusUnsupportedMediaType, cluster.Do(http.MethodPost, c.URL+"/v1/traces", token, nil, "Content-Type", "text/plain").Status)
	})

	t.Run("what is dropped is reported, with the reason", func(t *testing.T) {
		response := &collector.ExportTraceServiceResponse{}
		require.NoError(t, proto.Unmarshal(post(token, copilotSpan("other", 1, "embeddings"), work("hidden", "")[0]).Body, response))
		assert.EqualValues(t, 2, response.GetPartialSuccess().GetRejectedSpans())
		assert.Regexp(t, "^1 not a prompt.*; 1 of a session that is .*excluded$", response.GetPartialSuccess().GetErrorMessage())

		for route, exchange := range map[string][2]string{
			"/v1/logs":    {`{"resourceLogs":[{"scopeLogs":[{"logRecords":[{},{}]}]}]}`, `"rejectedLogRecords":\s*"2".*not a prompt`},
			"/v1/metrics": {`{"resourceMetrics":[{"scopeMetrics":[{"metrics":[{"sum":{"dataPoints":[{},{}]}}]}]}]}`, `"rejectedDataPoints":\s*"2".*not kept`},
		} {
			assert.Regexp(t, exchange[1], string(cluster.Do(http.MethodPost, c.URL+route, token, []byte(exchange[0])).Body))
			assert.Equal(t, "{}", string(cluster.Do(http.MethodPost, c.URL+route, token, []byte("{}")).Body))
			assert.Equal(t, http.StatusUnauthorized, cluster.Do(http.MethodPost, c.URL+route, "", []byte("{}")).Status)
		}
		gauge := &metricsv1.Metric{Data: &metricsv1.Metric_Gauge{Gauge: &metricsv1.Gauge{DataPoints: []*metricsv1.NumberDataPoint{{}}}}}
		reply, err := collectormetrics.NewMetricsServiceClient(c.GRPC("ingest", token)).Export(t.Context(), &collectormetrics.ExportMetricsServiceRequest{
			ResourceMetrics: []*metricsv1.ResourceMetrics{{ScopeMetrics: []*metricsv1.ScopeMetrics{{Metrics: []*metricsv1.Metric{gauge}}}}},
		})
		require.NoError(t, err)
		assert.EqualValues(t, 1, reply.GetPartialSuccess().GetRejectedDataPoints())
	})

	t.Run("a Codex subagent's events join its parent's, whichever come first", func(t *testing.T) {
		for name, order := range map[string][]int{"in-order": {0, 1, 2, 3}, "late": {2, 3, 0, 1, 2}} {
			parent, child := "parent-"+name, "child-"+name
			events := []*logsv1.LogRecord{
				codexEvent(0, parent, "user_prompt", "prompt", "tune it with "+secret),
				codexEvent(1, parent, "tool_result", "tool_name", "spawn_agent", "output", `{"agent_id":"`+child+`"}`),
				codexEvent(2, child, "user_prompt", "prompt", "look"), codexEvent(3, child, "sse_event", "input_token_count", "900"),
			}
			for _, i := range order {
				reply, err := collectorlogs.NewLogsServiceClient(c.GRPC("ingest", token)).Export(t.Context(), &collectorlogs.ExportLogsServiceRequest{
					ResourceLogs: []*logsv1.ResourceLogs{{ScopeLogs: []*logsv1.ScopeLogs{{LogRecords: events[i : i+1]}}}},
				})
				require.NoError(t, err)
				assert.Nil(t, reply.GetPartialSuccess())
			}
			got, err := sessionOn(t, c, token, parent)
			require.NoError(t, err)
			require.Len(t, got.Turns, 1)
			assert.Equal(t, []any{"tune it with " + redact.Mask, int64(900)}, []any{got.Turns[0].Prompt, got.Session.Usage.GetInputTokens()}, name)
			_, err = sessionOn(t, c, token, child)
			assert.Equal(t, codes.NotFound, status.Code(err), name)
		}
	})

	t.Run("the real Claude Code", func(t *testing.T) { testRealClaudeCode(t, c, token) })
	t.Run("the real Codex", func(t *testing.T) { testRealCodex(t, c, c.Token("bob")) })
	t.Run("a review by the real Codex", func(t *testing.T) { testRealCodexReview(t, c, c.Token("carol")) })
	t.Run("the real Copilot CLI", func(t *testing.T) { testRealCopilot(t, c, token) })
}
