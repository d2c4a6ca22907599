package gateway_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/host"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/gateway"
)

// An edge is a gateway in front of the real services. It accepts any token that starts with "good".
type edge struct{ http.Handler }

func start(t *testing.T, adjust func(*gateway.Options)) edge {
	settings := config.Default()
	settings.Home = t.TempDir()
	services, err := host.Open(t.Context(), settings, slog.New(slog.DiscardHandler), time.Now)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, services.Close()) })
	o := gateway.Options{Services: services.Conn(), Settings: settings.Gateway}
	o.Verifier = auth.VerifierFunc(func(ctx context.Context, token string) (auth.Caller, error) {
		if !strings.HasPrefix(token, "good") {
			return auth.Caller{}, auth.ErrInvalid
		}
		caller, err := auth.Local{}.Verify(ctx, token)
		caller.User = token
		return caller, err
	})
	if adjust != nil {
		adjust(&o)
	}
	handler, err := gateway.New(t.Context(), o)
	require.NoError(t, err)
	return edge{handler}
}

// send makes a request with a good token. The headers, as names and values in turn, replace the usual ones.
func (e edge) send(method, target, body string, headers ...string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, target, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer good")
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	e.ServeHTTP(w, r)
	return w
}

func upload(id, repository, prompt string) string {
	return fmt.Sprintf(`{"uploads": [{
		"copy": {"source": "test", "machine": "laptop", "fidelity": "FIDELITY_LOG", "session": {"id": %q, "agent": "copilot-cli"}},
		"turns": [{"time": %q, "repository": %q, "prompt": %q}]
	}]}`, id, time.Now().Add(-time.Hour).Format(time.RFC3339), repository, prompt)
}

func zipped(text string) string {
	var buffer bytes.Buffer
	w, _ := gzip.NewWriterLevel(&buffer, gzip.BestSpeed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return buffer.String()
}

func TestWritersAndReadersAtOnce(t *testing.T) {
	e := start(t, nil)
	var callers sync.WaitGroup
	for i := range 8 {
		callers.Go(func() {
			id := fmt.Sprint("session-", i)
			stored := e.send(http.MethodPost, "/v1/uploads", zipped(upload(id, "acme/shop", "feed the ibex")), "Content-Encoding", "gzip")
			assert.Contains(t, stored.Body.String(), "UPLOAD_OUTCOME_STORED")
			found := e.send(http.MethodGet, "/v1/search?query=ibex", "")
			assert.Contains(t, found.Body.String(), id)
			assert.Equal(t, "no-store", found.Header().Get("Cache-Control"))
		})
	}
	callers.Wait()
}

func TestRESTAndMCPPassTheFilterOn(t *testing.T) {
	e := start(t, nil)
	e.send(http.MethodPost, "/v1/uploads", upload("in-shop", "acme/shop", "feed the ibex"))
	e.send(http.MethodPost, "/v1/uploads", upload("in-blog", "acme/blog", "draw the ibex"))
	call := `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "ibex", "repo": "shop"}}}`
	for name, reply := range map[string]*httptest.ResponseRecorder{
		"REST": e.send(http.MethodGet, "/v1/search?query=ibex&repo=shop", ""),
		"MCP":  e.send(http.MethodPost, "/mcp", call, "Accept", "application/json, text/event-stream"),
	} {
		assert.Contains(t, reply.Body.String(), "in-shop", name)
		assert.NotContains(t, reply.Body.String(), "in-blog", name)
	}
}

func TestRefusals(t *testing.T) {
	e, valid := start(t, nil), upload("s", "acme/shop", "hello")
	for name, c := range map[string]struct {
		path, body string
		headers    []string
		want       int
	}{
		"an unknown token":           {"/v1/uploads", valid, []string{"Authorization", "Bearer other"}, http.StatusUnauthorized},
		"no token":                   {"/v1/uploads", valid, []string{"Authorization", ""}, http.StatusUnauthorized},
		"malformed JSON":             {"/v1/uploads", "{", nil, http.StatusBadRequest},
		"a body that is not gzip":    {"/v1/uploads", valid, []string{"Content-Encoding", "gzip"}, http.StatusBadRequest},
		"an unknown encoding":        {"/v1/uploads", valid, []string{"Content-Encoding", "br"}, http.StatusUnsupportedMediaType},
		"too much once decompressed": {"/v1/uploads", zipped(strings.Repeat(" ", limits.MessageBytes+1)), []string{"Content-Encoding", "gzip"}, http.StatusRequestEntityTooLarge},
		"traces of an unknown type":  {"/v1/traces", "{}", []string{"Content-Type", "text/plain"}, http.StatusUnsupportedMediaType},
	} {
		reply := e.send(http.MethodPost, c.path, c.body, c.headers...)
		assert.Equal(t, c.want, reply.Code, name)
		assert.Equal(t, c.want == http.StatusUnauthorized, reply.Header().Get("WWW-Authenticate") == "Bearer", name)
	}
	assert.Equal(t, http.StatusNotFound, e.send(http.MethodGet, "/v1/sessions/s", "").Code, "nothing was stored")
}

func TestEachUserHasARateOfTheirOwn(t *testing.T) {
	const burst, requests = 3, 30
	e := start(t, func(o *gateway.Options) { o.Settings.RateLimit, o.Settings.RateBurst = 1, burst })
	var callers sync.WaitGroup
	var served atomic.Int32
	for range requests {
		callers.Go(func() {
			if reply := e.send(http.MethodGet, "/v1/sessions", ""); reply.Code == http.StatusOK {
				served.Add(1)
			} else {
				assert.Equal(t, http.StatusTooManyRequests, reply.Code)
				assert.Equal(t, "1", reply.Header().Get("Retry-After"))
			}
		})
	}
	callers.Wait()
	assert.GreaterOrEqual(t, served.Load(), int32(burst))
	assert.Less(t, served.Load(), int32(requests))
	assert.Equal(t, http.StatusOK, e.send(http.MethodGet, "/v1/sessions", "", "Authorization", "Bearer good-colleague").Code)
}

func TestWithoutAccountsOnlyThisMachineIsServed(t *testing.T) {
	e := start(t, func(o *gateway.Options) {
		o.NoAccounts, o.Settings.CorsOrigins = true, []string{"https://listed.example"}
	})
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"localhost:7420", "", http.StatusOK},
		{"localhost:7420", "http://localhost:7420", http.StatusOK},
		{"localhost:7420", "https://listed.example", http.StatusOK},
		{"localhost:7420", "https://other.example", http.StatusForbidden},
		{"other.example", "", http.StatusForbidden},
	} {
		assert.Equal(t, c.want, e.send(http.MethodGet, "http://"+c.host+"/v1/sessions", "", "Origin", c.origin).Code, c)
	}
}

func TestADrainingReplicaIsAliveButNotReady(t *testing.T) {
	e := start(t, func(o *gateway.Options) { o.Ready = func(context.Context) error { return errors.New("draining") } })
	assert.Equal(t, http.StatusOK, e.send(http.MethodGet, "/healthz", "").Code)
	assert.Equal(t, http.StatusServiceUnavailable, e.send(http.MethodGet, "/readyz", "").Code)
}
