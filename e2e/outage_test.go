package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

// closedAddress is a port of this test's that hangs up on everyone.
func closedAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestEngineOutages(t *testing.T) {
	engine := cluster.NewProxy(t, enginetest.Elasticsearch(t))
	c := cluster.Start(t, cluster.Options{Env: []string{"CHRONICLE_ELASTICSEARCH_URL=" + engine.URL, "CHRONICLE_REDIS_URL=redis://" + closedAddress(t)}})
	token := c.Token("alice")
	ingest := chroniclev1.NewIngestServiceClient(c.GRPC("ingest", token))
	_, err := ingest.UploadSessions(t.Context(), batch(upload("before", "the ruff job")))
	require.NoError(t, err)

	standup, err := chroniclev1.NewInsightsServiceClient(c.REST(token)).GetStandup(t.Context(), &chroniclev1.GetStandupRequest{})
	require.NoError(t, err, "Redis is down throughout")
	assert.Len(t, standup.GetItems(), 1)

	for _, code := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		engine.Set(cluster.Refuse(code))
		_, err = ingest.UploadSessions(t.Context(), batch(upload("during", "the stint job")))
		assert.Equal(t, codes.Unavailable, status.Code(err), err)
		assert.Equal(t, http.StatusServiceUnavailable, cluster.Get(c.URL+"/v1/search?query=job", token).Status)
	}
	require.Eventually(t, func() bool { return cluster.Get(c.URL+"/readyz", "").Status == http.StatusServiceUnavailable }, time.Minute, 100*time.Millisecond)
	assert.Equal(t, http.StatusOK, cluster.Get(c.URL+"/healthz", "").Status)

	// The engine takes requests and never answers, with a token that is cached and with one that is not.
	engine.Set(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, r.Body) // until then, the server does not notice that a caller has left
		<-r.Context().Done()
	})
	for _, token := range []string{token, c.Token("bob")} {
		page := cluster.Do(http.MethodGet, c.URL+"/standup", "", nil, "Cookie", "chronicle-"+c.URL[strings.LastIndex(c.URL, ":")+1:]+"-token-0="+token)
		assert.Equal(t, http.StatusServiceUnavailable, page.Status, "and not the 504 of a call that ran out of time")
		assert.Contains(t, string(page.Body), "Elasticsearch, has stopped answering")
	}

	engine.Set(nil)
	c.AwaitReady()
	assert.Equal(t, []string{"before"}, c.Laptop(token).Found("job"))
}

func TestRollingRestartFailsNoRequest(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Replicas: 2})
	token := c.Token("alice")
	var stop atomic.Bool
	var written atomic.Int32
	var load sync.WaitGroup
	// Plain HTTP, so that no retry of the client's hides a failure.
	load.Go(func() {
		for !stop.Load() {
			for _, path := range []string{"/v1/search?query=chore", "/v1/standup"} {
				reply := cluster.Get(c.URL+path, token)
				assert.Equal(t, http.StatusOK, reply.Status, "%s: %s", path, reply.Body)
			}
			time.Sleep(5 * time.Millisecond)
		}
	})
	load.Go(func() {
		for !stop.Load() {
			body := fmt.Sprintf(`{"uploads":[{"copy":{"source":"test","machine":"test","fidelity":"FIDELITY_LOG","session":{"id":"s%d","agent":"vscode"}},
				"turns":[{"time":%q,"prompt":"a chore"}]}]}`, written.Add(1), time.Now().Format(time.RFC3339))
			reply := cluster.Do(http.MethodPost, c.URL+"/v1/uploads", token, []byte(body))
			assert.Contains(t, string(reply.Body), "UPLOAD_OUTCOME_STORED")
		}
	})
	for _, role := range []string{"search", "ingest", "insights"} {
		for _, replica := range c.Services[role] {
			assert.NoError(t, replica.Stop(), role)
			replica.Start()
			time.Sleep(1500 * time.Millisecond) // as an orchestrator does, it lets clients find the new replica
		}
	}
	stop.Store(true)
	load.Wait()
	stats, err := chroniclev1.NewSearchServiceClient(c.REST(token)).GetStats(t.Context(), &chroniclev1.GetStatsRequest{})
	require.NoError(t, err)
	assert.Equal(t, written.Load(), stats.GetSessionCount())
}
