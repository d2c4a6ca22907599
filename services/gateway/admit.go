package gateway

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/inflight"
	"github.com/chronicle/chronicle/internal/platform/rpc"
)

// admit turns away callers who are unknown or over their rate, before any body is read. A GET with
// no token goes on to its service, which knows whether it needs one; but not on a laptop, whose
// services take anyone for their owner.
func (g *gateway) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := auth.Bearer(r.Header.Get("Authorization"))
		if token == "" && r.Method == http.MethodGet && g.Laptop == nil {
			r.Body = http.NoBody
			next.ServeHTTP(w, r)
			return
		}
		if _, err := g.verify(r.Context(), token); err != nil {
			g.refuse(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// verify recognises a caller, and counts the request against their rate.
func (g *gateway) verify(ctx context.Context, token string) (auth.Caller, error) {
	caller, err := g.Verifier.Verify(ctx, token)
	if err != nil {
		return auth.Caller{}, err
	}
	if wait := g.limiter.wait(ctx, caller.User); wait > 0 {
		return auth.Caller{}, inflight.Later(wait, fmt.Sprintf("over the limit of %d requests a second; try again in %.0f s", g.Settings.RateLimit, math.Ceil(wait.Seconds())))
	}
	return caller, nil
}

// thisMachineOnly guards a server without accounts. The listener is on loopback, so what is left to
// refuse is a web page: one on another origin, or one whose name was rebound to this machine.
func (g *gateway) thisMachineOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		switch {
		case !rpc.IsLoopback((&url.URL{Host: r.Host}).Hostname()):
			g.refuse(w, r, status.Error(codes.PermissionDenied, "without authentication, only localhost is served"))
		case origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host && !slices.Contains(g.Settings.CorsOrigins, origin):
			g.refuse(w, r, status.Error(codes.PermissionDenied, "without authentication, other origins must be listed in gateway.cors_origins"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
