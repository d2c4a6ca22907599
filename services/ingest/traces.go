package ingest

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	logsv1 "go.opentelemetry.io/proto/otlp/logs/v1"
	metricsv1 "go.opentelemetry.io/proto/otlp/metrics/v1"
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
	batches, err := decodeAll[tracev1.ResourceSpans](request.GetResourceSpans(), "resource_spans")
	if err != nil {
		return nil, err
	}
	refused, err := s.export(ctx, batches)
	return refused.OfTraces(), err
}

// ExportLogs implements TelemetryService.
func (s *Service) ExportLogs(ctx context.Context, request *chroniclev1.ExportLogsRequest) (*chroniclev1.ExportLogsResponse, error) {
	logs, err := decodeAll[logsv1.ResourceLogs](request.GetResourceLogs(), "resource_logs")
	if err != nil {
		return nil, err
	}
	refused, err := s.export(ctx, otlp.FromLogs(logs...))
	return refused.OfLogs(), err
}

// DiscardTelemetry implements TelemetryService.
func (*Service) DiscardTelemetry(_ context.Context, request *chroniclev1.DiscardTelemetryRequest) (*chroniclev1.DiscardTelemetryResponse, error) {
	metrics, _ := decodeAll[metricsv1.ResourceMetrics](request.GetResourceMetrics(), "resource_metrics") // nothing would be kept of them anyway
	return otlp.RefuseMetrics(otlp.DataPoints(metrics)), nil
}

func decodeAll[T any, M interface {
	*T
	proto.Message
}](encoded [][]byte, field string) ([]M, error) {
	decoded := make([]M, len(encoded))
	for i := range encoded {
		if decoded[i] = new(T); otlp.Unmarshal(encoded[i], decoded[i]) != nil {
			return nil, status.Errorf(codes.InvalidArgument, "%s is not valid OTLP", field)
		}
	}
	return decoded, nil
}

func (s *Service) export(ctx context.Context, batches []*tracev1.ResourceSpans) (otlp.Refusals, error) {
	var keep otlp.Keep
	keep.Prompt, keep.Response = s.filter.Keep.OfMessages()
	var spans []*chroniclev1.Span
	refused := otlp.Refusals{}
	for _, batch := range batches {
		spans = append(spans, otlp.Reduce(batch, keep, refused)...)
	}
	otlp.Adopt(spans)
	return refused, s.putSpans(ctx, s.screen(spans, refused), refused)
}

// putSpans filters spans and stores them. It adds those that the store would not take to refused.
func (s *Service) putSpans(ctx context.Context, spans []*chroniclev1.Span, refused otlp.Refusals) error {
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
			return err
		}
	}
	s.secrets.Add(ctx, int64(masked))

	for len(spans) > 0 {
		page := otlp.Page(spans, func(span *chroniclev1.Span) int { return proto.Size(span) })
		stored, err := s.spans.PutSpans(s.asIngest(ctx), &chroniclev1.PutSpansRequest{Spans: page})
		if err != nil {
			return err
		}
		spans = spans[len(page):]
		refused[otlp.SessionFull] += stored.GetOverLimit()
		refused[otlp.Unwanted] += stored.GetUnwanted()
		refused[otlp.Expired] += stored.GetExpired()
	}
	return nil
}

// screen drops the spans whose session's id may be a secret, and leaves of an excluded session only a mark.
func (s *Service) screen(spans []*chroniclev1.Span, refused otlp.Refusals) (kept []*chroniclev1.Span) {
	dropped := map[string]otlp.Reason{}
	for _, span := range spans {
		id, described := span.GetSessionId(), &chroniclev1.SessionCopies{Agent: span.GetAgent(), Repositories: []string{span.GetPart().GetRepository()}}
		if _, masked := s.filter.Secrets.Redact(id); masked > 0 {
			dropped[id] = otlp.SecretID
		} else if dropped[id] == "" && exclusion.Reason(s.exclusions, described) != "" {
			dropped[id] = otlp.Unwanted
			kept = append(kept, &chroniclev1.Span{
				SessionId: id, Operation: chroniclev1.SpanOperation_SPAN_OPERATION_EXCLUDED, Part: &chroniclev1.Turn{Time: span.GetPart().GetTime()},
			})
		}
	}
	for _, span := range spans {
		if reason := dropped[span.GetSessionId()]; reason != "" {
			refused[reason]++
		} else {
			kept = append(kept, span)
		}
	}
	return kept
}

// registerTelemetry serves the RPCs under their own names and under OTLP's. A generated handler tells the
// interceptors its own name, so both are held to the same access rule.
func (s *Service) registerTelemetry(server grpc.ServiceRegistrar) {
	own := &chroniclev1.TelemetryService_ServiceDesc
	server.RegisterService(own, s)
	for alias, name := range map[string]string{otlp.ExportTraces: "ExportTraces", otlp.ExportMetrics: "DiscardTelemetry", otlp.ExportLogs: "ExportLogs"} {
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
