package otlp

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"

	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// ErrNotTraces is the cause when JSON is well formed but is not an export of traces.
var ErrNotTraces = errors.New("not an OTLP export of traces")

// ParseJSON reads an OTLP/JSON request, with the OpenTelemetry Collector's own decoder. It returns the parts
// that Reduce uses, with every attribute as a string.
func ParseJSON(body []byte) ([]*tracev1.ResourceSpans, error) {
	// The decoder's errors quote its input, which may hold secrets, so this names the fault in its place.
	request, err := rawjson.Parse(bytes.TrimPrefix(body, []byte("\ufeff")))
	if err != nil {
		return nil, err
	}
	traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(request)
	if err != nil || !request.IsObject() {
		return nil, ErrNotTraces
	}
	var batches []*tracev1.ResourceSpans
	for _, batch := range traces.ResourceSpans().All() {
		kept := &tracev1.ScopeSpans{}
		for _, scope := range batch.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				if _, ok := span.Attributes().Get("gen_ai.operation.name"); ok {
					kept.Spans = append(kept.Spans, convertSpan(span))
				}
			}
		}
		if len(kept.Spans) > 0 {
			resource := service(convertAttributes(batch.Resource().Attributes()))
			batches = append(batches, &tracev1.ResourceSpans{Resource: resource, ScopeSpans: []*tracev1.ScopeSpans{kept}})
		}
	}
	return batches, nil
}

func convertSpan(from ptrace.Span) *tracev1.Span {
	trace, id, parent := from.TraceID(), from.SpanID(), from.ParentSpanID()
	span := &tracev1.Span{
		TraceId: trace[:], SpanId: id[:], ParentSpanId: parent[:],
		StartTimeUnixNano: uint64(from.StartTimestamp()), EndTimeUnixNano: uint64(from.EndTimestamp()),
		Attributes: convertAttributes(from.Attributes()),
	}
	if from.Status().Code() == ptrace.StatusCodeError {
		span.Status = &tracev1.Status{Code: tracev1.Status_STATUS_CODE_ERROR, Message: extract.PlainLabel(from.Status().Message())}
	}
	for _, event := range from.Events().All() {
		if event.Name() != "" && len(span.Events) < limits.TurnItems {
			span.Events = append(span.Events, &tracev1.Span_Event{
				Name: extract.PlainLabel(event.Name()), TimeUnixNano: uint64(event.Timestamp()), Attributes: convertAttributes(event.Attributes()),
			})
		}
	}
	return span
}

var plainTypes = []pcommon.ValueType{pcommon.ValueTypeStr, pcommon.ValueTypeInt, pcommon.ValueTypeDouble, pcommon.ValueTypeBool}

func convertAttributes(from pcommon.Map) (a attributes) {
	for key, value := range from.All() {
		if a.wants(key) && slices.Contains(plainTypes, value.Type()) {
			a = append(a, pair(strings.ToValidUTF8(key, "\ufffd"), strings.ToValidUTF8(value.AsString(), "\ufffd")))
		}
	}
	return a
}
