package cluster

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// A Fault stands between a caller and the real server, to which next passes a request on.
type Fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// A Proxy passes requests to a real server, through a fault that can be changed at any time.
type Proxy struct {
	URL   string
	fault atomic.Pointer[Fault]
}

// NewProxy starts a proxy on loopback, with no fault.
func NewProxy(t testing.TB, target string) *Proxy {
	address, err := url.Parse(target)
	require.NoError(t, err)
	next := &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(address) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	p := &Proxy{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := p.fault.Load(); fault != nil && *fault != nil {
			(*fault)(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// Set changes the fault. Nil is none.
func (p *Proxy) Set(fault Fault) { p.fault.Store(&fault) }

// Refuse is the fault of answering everything with a status.
func Refuse(status int) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(status) }
}
