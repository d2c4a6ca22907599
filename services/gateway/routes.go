package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/gen/openapi"
	"github.com/chronicle/chronicle/internal/session/limits"
)

func (g *gateway) routes(ctx context.Context) (http.Handler, error) {
	mux := http.NewServeMux()
	g.routeOTLP(mux)
	mux.Handle("/", g.pages())
	mux.Handle("/v1/", unnamed(g.api(g.rest)))
	mux.Handle("/mcp", g.api(g.mcp()))
	mux.HandleFunc("GET /openapi.json", serveOpenAPI)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", g.serveReadiness)
	return mux, errors.Join(
		chroniclev1.RegisterIngestServiceHandlerClient(ctx, g.rest, chroniclev1.NewIngestServiceClient(g.Services)),
		chroniclev1.RegisterSearchServiceHandlerClient(ctx, g.rest, chroniclev1.NewSearchServiceClient(g.Services)),
		chroniclev1.RegisterSharingServiceHandlerClient(ctx, g.rest, chroniclev1.NewSharingServiceClient(g.Services)),
		chroniclev1.RegisterAccountServiceHandlerClient(ctx, g.rest, chroniclev1.NewAccountServiceClient(g.Services)),
		chroniclev1.RegisterRetrievalServiceHandlerClient(ctx, g.rest, chroniclev1.NewRetrievalServiceClient(g.Services)),
		chroniclev1.RegisterAskServiceHandlerClient(ctx, g.rest, chroniclev1.NewAskServiceClient(g.Services)),
		chroniclev1.RegisterInsightsServiceHandlerClient(ctx, g.rest, chroniclev1.NewInsightsServiceClient(g.Services)),
	)
}

// api puts a handler behind the checks of every API request. The handler sees a body that is
// decompressed and within the limit.
func (g *gateway) api(handler http.Handler) http.Handler {
	return g.admit(g.readBody(limits.MessageBytes, bodyFault, handler))
}

func serveOpenAPI(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(openapi.Document) // only a caller who has left can make it fail
}

func (g *gateway) serveReadiness(w http.ResponseWriter, r *http.Request) {
	if err := g.Ready(r.Context()); err != nil {
		g.refuse(w, r, status.Error(codes.Unavailable, err.Error()))
		return
	}
	fmt.Fprintln(w, "ok")
}
