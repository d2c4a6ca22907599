package elastic

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/internal/platform/config"
)

// A fault sees each request on its way to the engine, and reports whether it answered it instead.
type fault func(w http.ResponseWriter, r *http.Request, body string) bool

// A proxy stands on loopback in front of the real engine.
type proxy struct {
	engine http.Handler
	fault  atomic.Pointer[fault]
}

// newProxy points settings at a new proxy.
func newProxy(t *testing.T, settings *config.Elasticsearch) *proxy {
	engine, err := url.Parse(settings.URL[0])
	require.NoError(t, err)
	p := &proxy{engine: &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(engine)
		if password, ok := engine.User.Password(); ok {
			r.Out.SetBasicAuth(engine.User.Username(), password)
		}
	}}}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	settings.URL = []string{server.URL}
	return p
}

func (p *proxy) set(f fault) { p.fault.Store(&f) }

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if f := p.fault.Load(); f == nil || *f == nil || !(*f)(w, r, string(body)) {
		p.engine.ServeHTTP(w, r)
	}
}

func isBulk(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/_bulk") }

func down(http.ResponseWriter, *http.Request, string) bool { panic(http.ErrAbortHandler) }

func busy(w http.ResponseWriter, _ *http.Request, _ string) bool {
	http.Error(w, `{"error":{"type":"circuit_breaking_exception"}}`, http.StatusTooManyRequests)
	return true
}

// rejectItem has the engine carry out a bulk request but for its last item, which it reports as rejected.
func (p *proxy) rejectItem(w http.ResponseWriter, r *http.Request, body string) bool {
	lines := strings.SplitAfter(strings.TrimSuffix(body, "\n"), "\n")
	last := len(lines) - 1
	if !strings.HasPrefix(lines[last], `{"delete"`) {
		last--
	}
	verb, _, _ := strings.Cut(lines[last], ":")
	items := `{"items":[`
	if kept := strings.Join(lines[:last], ""); kept != "" {
		r.Body, r.ContentLength = io.NopCloser(strings.NewReader(kept)), int64(len(kept))
		reply := httptest.NewRecorder()
		p.engine.ServeHTTP(reply, r)
		items = strings.TrimSuffix(reply.Body.String(), "]}") + ","
	}
	_, _ = io.WriteString(w, items+verb+`:{"status":429,"error":{"type":"es_rejected_execution_exception"}}}]}`)
	return true
}

// fromBulk lets n bulk requests through, and meets the later ones with a fault.
func fromBulk(n int, f fault) fault {
	var seen atomic.Int32
	return func(w http.ResponseWriter, r *http.Request, body string) bool {
		return isBulk(r) && int(seen.Add(1)) > n && f(w, r, body)
	}
}
