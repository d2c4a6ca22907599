package bench

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
)

// A request is one that the search service made of the engine.
type request struct {
	method, target, mediaType string
	body                      []byte
}

// replay sends a request straight to the engine, for the indices with another prefix.
func (r request) replay(b *testing.B, engine, from, to string) {
	target, body := strings.ReplaceAll(r.target, from, to), bytes.ReplaceAll(r.body, []byte(from), []byte(to))
	reply := cluster.Do(r.method, engine+target, "", body, "Content-Type", r.mediaType, "Accept-Encoding", "identity")
	require.Equal(b, http.StatusOK, reply.Status, "%.300s", reply.Body)
	require.NotContains(b, string(reply.Body[:min(100, len(reply.Body))]), `"errors":true`)
}

// record returns the requests that calls to the services make through a proxy while an action runs.
// Those of background work carry no trace, and are left out.
func record(proxy *cluster.Proxy, action func()) (requests []request) {
	var mu sync.Mutex
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if r.Header.Get("Traceparent") != "" {
			mu.Lock()
			requests = append(requests, request{r.Method, r.URL.RequestURI(), r.Header.Get("Content-Type"), body})
			mu.Unlock()
		}
		next.ServeHTTP(w, r)
	})
	action()
	proxy.Set(nil)
	mu.Lock()
	defer mu.Unlock()
	return requests
}
