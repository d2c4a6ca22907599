// Package gateway is the HTTP edge. It is an ordinary gRPC client of the services, which check
// every caller for themselves; it adds only what HTTP needs.
package gateway

import (
	"context"
	"net/http"
	"slices"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/klauspost/compress/gzhttp"
	"github.com/redis/go-redis/v9"
	"github.com/rs/cors"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"google.golang.org/grpc"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/auth/sso"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/inflight"
)

// Options configures the gateway.
type Options struct {
	// Services reaches every service.
	Services grpc.ClientConnInterface
	// Verifier recognises callers.
	Verifier auth.Verifier
	// NoAccounts is set if the only caller is the owner of this machine, with the server's own token.
	// Other machines are then not served, and there is no rate limit.
	NoAccounts bool
	// Provider is where the web view's visitors sign in, if there is one.
	Provider *sso.Provider
	// Laptop is set if the gateway is one person's.
	Laptop *Laptop
	// Redis shares rate limits between replicas. If it is nil, each counts for itself.
	Redis    redis.UniversalClient
	Settings config.Gateway
	// Ready reports why requests should go to another replica, if they should.
	Ready func(context.Context) error
}

type gateway struct {
	Options
	rest     *runtime.ServeMux
	limiter  *limiter
	failures *failures
	budget   *inflight.Budget
}

// New returns the gateway's handler.
func New(ctx context.Context, o Options) (http.Handler, error) {
	if o.NoAccounts {
		o.Settings.RateLimit = 0
	}
	g := &gateway{Options: o, rest: newRESTMux(), limiter: newLimiter(o.Redis, o.Settings), failures: newFailures(), budget: inflight.NewBudget()}
	g.Verifier = g.failures.limit(o.Verifier)
	routes, err := g.routes(ctx)
	if err != nil {
		return nil, err
	}
	compress, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(1))
	if err != nil {
		return nil, err
	}
	var handler http.Handler = compress(private(routes))
	if origins := o.Settings.CorsOrigins; len(origins) > 0 {
		handler = cors.New(cors.Options{
			AllowedOrigins: origins,
			AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodDelete},
			AllowedHeaders: []string{"Authorization", "Content-Type", "Content-Encoding", "Traceparent", "Mcp-Protocol-Version"},
			ExposedHeaders: []string{"Retry-After"},
			MaxAge:         600,
		}).Handler(handler)
	}
	if o.NoAccounts {
		handler = g.thisMachineOnly(handler)
	}
	isProbe := func(r *http.Request) bool { return slices.Contains([]string{"/healthz", "/readyz"}, r.URL.Path) }
	return withAddress(o.Settings.Proxies, otelhttp.NewHandler(handler, "gateway", otelhttp.WithServerName("gateway"),
		otelhttp.WithFilter(func(r *http.Request) bool { return !isProbe(r) }))), nil
}

// private keeps answers out of shared caches, and stops browsers from taking them for pages.
func private(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}
