package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/logparse/otlp"
	"github.com/chronicle/chronicle/internal/session/exclusion"
	"github.com/chronicle/chronicle/services/ingest/internal/facts"
)

// ExportTraces implements TelemetryService.
func (s *Service) ExportTraces(ctx context.Context, request *chroniclev1.ExportTracesRequest) (*chroniclev1.ExportTracesResponse, error) {
	var spans []*chroniclev1.Span
	var refused refusals
	for _, encoded := range request.GetResourceSpans() {
		batch := &tracev1.ResourceSpans{}
		if otlp.Unmarshal(encoded, batch) != nil {
			return nil, status.Error(codes.InvalidArgument, "resource_spans is not valid OTLP")
		}
		var keep otlp.Keep
		keep.Prompt, keep.Response = s.filter.Keep.OfMessages()
		reduced, invalid := otlp.Reduce(batch, keep)
		spans = append(spans, reduced...)
		refused.add(invalid, "a span needs a trace id, a span id and a start time")
	}
	otlp.Adopt(spans)
	spans = s.screen(spans, &refused)

	var masked int32
	for _, span := range spans {
		// Many people may share such a token, and nobody's words may show under another's name.
		if auth.From(ctx).ServiceAccount {
			otlp.WithoutText(span)
		}
		masked += s.filter.Evidence(span.GetPart())
		facts.Derive(span.GetPart())
		masked += s.filter.Span(span)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	s.secrets.Add(ctx, int64(masked))

	for len(spans) > 0 {
		page := otlp.Page(spans, func(span *chroniclev1.Span) int { return proto.Size(span) })
		stored, err := s.spans.PutSpans(s.asIngest(ctx), &chroniclev1.PutSpansRequest{Spans: page})
		if err != nil {
			return nil, err
		}
		spans = spans[len(page):]
		refused.add(int(stored.GetOverLimit()), fmt.Sprintf("a session may have at most %d spans", otlp.SessionSpans))
	}
	return &chroniclev1.ExportTracesResponse{PartialSuccess: refused.PartialSuccess}, nil
}

// screen drops the spans whose session's id may be a secret, and leaves of an excluded session only a mark.
func (s *Service) screen(spans []*chroniclev1.Span, refused *refusals) (kept []*chroniclev1.Span) {
	excluded := map[string]bool{}
	for _, span := range spans {
		id, described := span.GetSessionId(), &chroniclev1.SessionCopies{Agent: span.GetAgent(), Repositories: []string{span.GetPart().GetRepository()}}
		if _, masked := s.filter.Secrets.Redact(id); masked > 0 {
			excluded[id] = true
			refused.add(1, "the session's id looks like a secret")
		} else if !excluded[id] && exclusion.Reason(s.exclusions, described) != "" {
			excluded[id] = true
			kept = append(kept, &chroniclev1.Span{
				SessionId: id, Operation: chroniclev1.SpanOperation_SPAN_OPERATION_EXCLUDED, Part: &chroniclev1.Turn{Time: span.GetPart().GetTime()},
			})
		}
	}
	return append(kept, slices.DeleteFunc(spans, func(span *chroniclev1.Span) bool { return excluded[span.GetSessionId()] })...)
}

// refusals counts the spans that were refused, and keeps the first reason.
type refusals struct{ *chroniclev1.PartialSuccess }

func (r *refusals) add(spans int, reason string) {
	if spans > 0 {
		r.PartialSuccess = cmp.Or(r.PartialSuccess, &chroniclev1.PartialSuccess{ErrorMessage: reason})
		r.RejectedSpans += int64(spans)
	}
}

// DiscardTelemetry implements TelemetryService.
func (*Service) DiscardTelemetry(context.Context, *chroniclev1.DiscardTelemetryRequest) (*chroniclev1.DiscardTelemetryResponse, error) {
	return &chroniclev1.DiscardTelemetryResponse{}, nil
}

// registerTelemetry serves the RPCs under their own names and under OTLP's. A generated handler tells the
// interceptors its own name, so both are held to the same access rule.
func (s *Service) registerTelemetry(server grpc.ServiceRegistrar) {
	own := &chroniclev1.TelemetryService_ServiceDesc
	server.RegisterService(own, s)
	for alias, name := range map[string]string{otlp.ExportTraces: "ExportTraces", otlp.ExportMetrics: "DiscardTelemetry", otlp.ExportLogs: "DiscardTelemetry"} {
		handler := own.Methods[slices.IndexFunc(own.Methods, func(m grpc.MethodDesc) bool { return m.MethodName == name })].Handler
		service, method := path.Split(alias)
		server.RegisterService(&grpc.ServiceDesc{
			ServiceName: strings.Trim(service, "/"), HandlerType: own.HandlerType, Methods: []grpc.MethodDesc{{MethodName: method, Handler: handler}},
		}, s)
	}
}

// refilterSpans is Refilter for spans.
func (s *Service) refilterSpans(ctx context.Context) (masked int, err error) {
	var previous *chroniclev1.ListStaleSpansResponse
	for {
		stale, err := s.spans.ListStaleSpans(ctx, &chroniclev1.ListStaleSpansRequest{FilterVersion: s.filter.Version()})
		if err != nil || len(stale.GetSpans()) == 0 {
			return masked, err
		}
		var found int32
		for _, span := range stale.GetSpans() {
			found += s.filter.Span(span)
		}
		if proto.Equal(stale, previous) {
			return masked, errors.New("the store does not take the filtered spans")
		}
		if _, err := s.spans.RewriteSpans(ctx, &chroniclev1.RewriteSpansRequest{Spans: stale.GetSpans(), Erase: found > 0}); err != nil {
			return masked, err
		}
		masked, previous = masked+int(found), stale
		s.secrets.Add(ctx, int64(found))
	}
}
