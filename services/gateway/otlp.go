package gateway

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/otlp"
	"github.com/chronicle/chronicle/internal/platform/rpc"
)

// routeOTLP serves OTLP/HTTP, as a translation to OTLP/gRPC.
func (g *gateway) routeOTLP(mux *http.ServeMux) {
	mux.Handle("POST /v1/traces", g.otlp(g.exportTraces))
	for route, method := range map[string]string{"POST /v1/metrics": otlp.ExportMetrics, "POST /v1/logs": otlp.ExportLogs} {
		mux.Handle(route, g.otlp(func(ctx context.Context, _ *http.Request, _ bool) (proto.Message, error) {
			response := &chroniclev1.DiscardTelemetryResponse{}
			return response, g.Services.Invoke(ctx, method, &chroniclev1.DiscardTelemetryRequest{}, response)
		}))
	}
}

const jsonType = "application/json"

// otlp handles what the three signals share. The reply, or the error, has the encoding of the request.
func (g *gateway) otlp(export func(ctx context.Context, r *http.Request, isJSON bool) (proto.Message, error)) http.Handler {
	return g.admit(g.readBody(otlp.BodyBytes, exportFault, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		if kind != jsonType && kind != rpc.ProtobufType {
			g.refuse(w, r, withStatus(http.StatusUnsupportedMediaType, "the Content-Type must be %s or %s", jsonType, rpc.ProtobufType))
			return
		}
		ctx := metadata.AppendToOutgoingContext(r.Context(), "authorization", r.Header.Get("Authorization"))
		response, err := export(ctx, r, kind == jsonType)
		if err != nil {
			g.refuse(w, r, retriable(err))
			return
		}
		marshal := proto.Marshal
		if kind == jsonType {
			marshal = protojson.Marshal
		}
		encoded, _ := marshal(response) // it was just decoded
		w.Header().Set("Content-Type", kind)
		_, _ = w.Write(encoded) // only a caller who has left can make it fail
	})))
}

// retriable gives a failure that may pass one of the few statuses on which an exporter tries again.
func retriable(err error) error {
	if code := status.Code(err); code == codes.Internal || code == codes.Canceled {
		return status.Error(codes.Unavailable, status.Convert(err).Message())
	}
	return err
}

func exportFault(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return withStatus(http.StatusRequestEntityTooLarge, "the export is over the limit of %d MiB, once decompressed; lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE", otlp.BodyBytes>>20)
	}
	return bodyFault(err)
}

func withStatus(code int, format string, args ...any) error {
	return &runtime.HTTPStatusError{HTTPStatus: code, Err: status.Errorf(codes.InvalidArgument, format, args...)}
}

func (g *gateway) exportTraces(ctx context.Context, r *http.Request, isJSON bool) (proto.Message, error) {
	text := make([]byte, r.ContentLength) // readBody has measured it, and io.ReadAll would hold it twice
	_, err := io.ReadFull(r.Body, text)
	if err != nil {
		return nil, exportFault(err)
	}
	traces := &tracev1.TracesData{}
	if !isJSON {
		err = rpc.Decode(text, traces)
	} else if err = rpc.CheckJSON(text); err == nil {
		traces.ResourceSpans, err = otlp.ParseJSON(text)
	}
	if err != nil {
		return nil, bodyFault(err)
	}
	requests, tooLarge, err := otlp.Requests(traces.GetResourceSpans())
	if err != nil {
		return nil, bodyFault(err)
	}
	refused := &chroniclev1.PartialSuccess{RejectedSpans: int64(tooLarge)}
	if tooLarge > 0 {
		refused.ErrorMessage = "a span is too large; limit the size of its attributes"
	}
	for _, request := range requests {
		response := &chroniclev1.ExportTracesResponse{}
		if err := g.Services.Invoke(ctx, otlp.ExportTraces, request, response); err != nil {
			return nil, err
		}
		refused.RejectedSpans += response.GetPartialSuccess().GetRejectedSpans()
		refused.ErrorMessage = cmp.Or(refused.ErrorMessage, response.GetPartialSuccess().GetErrorMessage())
	}
	if refused.RejectedSpans == 0 {
		refused = nil
	}
	return &chroniclev1.ExportTracesResponse{PartialSuccess: refused}, nil
}
