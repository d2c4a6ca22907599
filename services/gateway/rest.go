package gateway

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/chronicle/chronicle/internal/platform/inflight"
	"github.com/chronicle/chronicle/internal/platform/rpc"
)

func newRESTMux() *runtime.ServeMux {
	return runtime.NewServeMux(append(withMarkdown(),
		runtime.WithMarshalerOption(runtime.MIMEWildcard, newJSON()),
		runtime.WithMarshalerOption(rpc.ProtobufType, asProtobuf{&runtime.ProtoMarshaller{}}),
		// Only the Authorization header, which the mux always forwards, crosses in either direction.
		runtime.WithIncomingHeaderMatcher(func(string) (string, bool) { return "", false }),
		runtime.WithOutgoingHeaderMatcher(func(string) (string, bool) { return "", false }),
		runtime.WithDisablePathLengthFallback(),
		runtime.WithMiddlewares(nameRoute),
		runtime.WithErrorHandler(writeError),
	)...)
}

// unnamed stops telemetry from taking the catch-all pattern for the route, which nameRoute gives.
func unnamed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Pattern = ""
		next.ServeHTTP(w, r)
	})
}

// nameRoute tells traces and metrics which route a request took.
func nameRoute(next runtime.HandlerFunc) runtime.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request, parameters map[string]string) {
		if pattern, ok := runtime.HTTPPattern(r.Context()); ok {
			route := attribute.String("http.route", strings.ReplaceAll(pattern.String(), "=*}", "}"))
			span := trace.SpanFromContext(r.Context())
			span.SetName(r.Method + " " + route.Value.AsString())
			span.SetAttributes(route)
			labeler, _ := otelhttp.LabelerFromContext(r.Context())
			labeler.Add(route)
		}
		next(w, r, parameters)
	}
}

// writeError writes a google.rpc.Status, as grpc-gateway does, with any wait that it asks for and the challenge of RFC 6750.
func writeError(ctx context.Context, mux *runtime.ServeMux, marshaler runtime.Marshaler, w http.ResponseWriter, r *http.Request, err error) {
	if seconds := inflight.RetryAfter(err); seconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
	}
	runtime.DefaultHTTPErrorHandler(ctx, mux, marshaler, challenger{w}, r, err)
}

type challenger struct {
	http.ResponseWriter
}

func (w challenger) WriteHeader(code int) {
	if code == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.ResponseWriter.WriteHeader(code)
}

// refuse answers with the same error body as a service's refusal has.
func (g *gateway) refuse(w http.ResponseWriter, r *http.Request, err error) {
	_, marshaler := runtime.MarshalerForRequest(g.rest, r)
	writeError(r.Context(), g.rest, marshaler, w, r, err)
}
