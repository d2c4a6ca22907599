package otlp

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	commonv1 "go.opentelemetry.io/proto/otlp/common/v1"
	resourcev1 "go.opentelemetry.io/proto/otlp/resource/v1"
	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"

	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// ErrNotTraces is the cause when JSON is well formed but is not an export of traces.
var ErrNotTraces = errors.New("not an OTLP export of traces")

// ParseJSON reads the body of an OTLP/HTTP request. The standard's JSON is not protobuf's: its ids are in hex.
func ParseJSON(body []byte) ([]*tracev1.ResourceSpans, error) {
	request, err := rawjson.Parse(bytes.TrimPrefix(body, []byte("\ufeff")))
	if err != nil {
		return nil, err
	}
	if !request.IsObject() {
		return nil, ErrNotTraces
	}
	return FromJSON(request), nil
}

// FromJSON reads an OTLP/JSON request, or a line that one of Copilot's file exporters wrote. Any other value
// has no spans. Only attributes with a plain value are kept, all as strings.
func FromJSON(record rawjson.Value) []*tracev1.ResourceSpans {
	var fields rawjson.Object
	fields.Reset(record)
	if fields.Get("spanId") != nil && fields.Get("startTime") != nil {
		scope := &tracev1.ScopeSpans{Spans: []*tracev1.Span{readSpan(fields)}}
		return []*tracev1.ResourceSpans{{Resource: readResource(fields.Get("resource")), ScopeSpans: []*tracev1.ScopeSpans{scope}}}
	}
	var batches []*tracev1.ResourceSpans
	for batch := range fields.Get("resourceSpans").Items() {
		scope := &tracev1.ScopeSpans{}
		for spans := range batch.Get("scopeSpans").Items() {
			for span := range spans.Get("spans").Items() {
				// What can be no span of Copilot's takes no memory.
				if fields.Reset(span); bytes.Contains(fields.Get("attributes"), []byte("gen_ai.operation.name")) {
					scope.Spans = append(scope.Spans, readSpan(fields))
				}
			}
		}
		if len(scope.Spans) > 0 {
			batches = append(batches, &tracev1.ResourceSpans{Resource: readResource(batch.Get("resource")), ScopeSpans: []*tracev1.ScopeSpans{scope}})
		}
	}
	return batches
}

// readResource keeps only what is used, as a resource may be repeated for each of its spans.
func readResource(resource rawjson.Value) *resourcev1.Resource {
	return service(readAttributes(resource.Get("attributes")))
}

func service(a attributes) *resourcev1.Resource {
	resource := &resourcev1.Resource{}
	for _, key := range []string{"service.name", "service.version"} {
		resource.Attributes = append(resource.Attributes, pair(key, limits.Cut(a.text(key), limits.Line)))
	}
	return resource
}

func readSpan(fields rawjson.Object) *tracev1.Span {
	either := func(key string, other rawjson.Value) rawjson.Value {
		if v := fields.Get(key); v != nil {
			return v
		}
		return other
	}
	span := &tracev1.Span{
		TraceId: readID(fields.Get("traceId")), SpanId: readID(fields.Get("spanId")),
		ParentSpanId:      readID(either("parentSpanId", fields.Get("parentSpanContext").Get("spanId"))),
		StartTimeUnixNano: readTime(either("startTimeUnixNano", fields.Get("startTime"))),
		EndTimeUnixNano:   readTime(either("endTimeUnixNano", fields.Get("endTime"))),
		Attributes:        readAttributes(fields.Get("attributes")),
	}
	if status := fields.Get("status"); slices.Contains([]string{"2", `"2"`, `"STATUS_CODE_ERROR"`}, string(status.Get("code"))) {
		span.Status = &tracev1.Status{Code: tracev1.Status_STATUS_CODE_ERROR, Message: extract.Label(status.Get("message"))}
	}
	for event := range fields.Get("events").Items() {
		if name := extract.Label(event.Get("name")); name != "" && len(span.Events) < limits.TurnItems {
			span.Events = append(span.Events, &tracev1.Span_Event{
				Name: name, TimeUnixNano: readTime(event.First("timeUnixNano", "time")), Attributes: readAttributes(event.Get("attributes")),
			})
		}
	}
	return span
}

// readID also takes base64, which is what a plain protobuf library writes.
func readID(v rawjson.Value) []byte {
	text := v.Body().Head(64).Decode()
	if id, err := hex.DecodeString(text); err == nil {
		return id
	}
	id, _ := base64.StdEncoding.DecodeString(text)
	return id
}

// readTime takes nanoseconds as a number or a string, or a pair of seconds and nanoseconds.
func readTime(v rawjson.Value) (nanos uint64) {
	if v.IsArray() {
		for part := range v.Items() {
			nanos = nanos*uint64(time.Second) + readTime(part)
		}
		return nanos
	}
	if v.IsString() {
		v = rawjson.Value(v.Body())
	}
	nanos, err := strconv.ParseUint(string(v[:min(len(v), 32)]), 10, 64)
	if n, ok := v.Number(); err != nil && ok && 0 < n && n < math.MaxInt64 {
		return uint64(n)
	}
	return nanos
}

// mostAttributes is twice what OpenTelemetry's libraries allow by default.
const mostAttributes = 256

// readAttributes takes OTLP's list of typed pairs, or the file exporters' plain map.
func readAttributes(v rawjson.Value) (a attributes) {
	add := func(key rawjson.String, value rawjson.Value) {
		switch name := string(key); {
		case len(a) == mostAttributes, len(value) == 0, value.IsObject(), value.IsArray(), string(value) == "null":
		case name == "gen_ai.system_instructions", name == "gen_ai.tool.definitions": // large, and never used
		case value.IsString():
			a = append(a, pair(key.Decode(), value.Body().Decode()))
		default:
			a = append(a, pair(key.Decode(), string(value)))
		}
	}
	for key, value := range v.Members() {
		add(key, value)
	}
	for item := range v.Items() {
		for _, value := range item.Get("value").Members() {
			add(item.Get("key").Body(), value)
		}
	}
	return a
}

func pair(key, value string) *commonv1.KeyValue {
	return &commonv1.KeyValue{Key: key, Value: &commonv1.AnyValue{Value: &commonv1.AnyValue_StringValue{StringValue: value}}}
}
