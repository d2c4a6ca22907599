package telemetry

import (
	"context"
	"slices"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/trace"
)

// textless exports spans without the parts in which instrumentation libraries quote a request:
// error messages, paths, queries and statements. Routes, methods and codes stay.
type textless struct {
	trace.SpanExporter
}

func (e textless) ExportSpans(ctx context.Context, spans []trace.ReadOnlySpan) error {
	clean := make([]trace.ReadOnlySpan, len(spans))
	for i, span := range spans {
		clean[i] = textlessSpan{span}
	}
	return e.SpanExporter.ExportSpans(ctx, clean)
}

var quoting = []attribute.Key{"url.full", "url.path", "url.query", "db.statement", "db.query.text", "error.message", "user_agent.original"}

type textlessSpan struct {
	trace.ReadOnlySpan
}

func (s textlessSpan) Status() trace.Status { return trace.Status{Code: s.ReadOnlySpan.Status().Code} }

func (textlessSpan) Events() []trace.Event { return nil }

func (s textlessSpan) Attributes() []attribute.KeyValue {
	return slices.DeleteFunc(slices.Clone(s.ReadOnlySpan.Attributes()), func(a attribute.KeyValue) bool { return slices.Contains(quoting, a.Key) })
}
