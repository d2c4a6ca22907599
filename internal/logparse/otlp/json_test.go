package otlp

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

func request(span string) []byte {
	return []byte(`{"resourceSpans":[{"scopeSpans":[{"spans":[{` + span + `}]}]}]}`)
}

func TestParseJSON(t *testing.T) {
	batches, err := ParseJSON(request(`"traceId":"` + strings.Repeat("AB", 16) + `","spanId":"0102030405060708","parentSpanId":"","novel":[{}],` +
		`"startTimeUnixNano":"1780000000000000001","endTimeUnixNano":1780000000000000002,"status":{"code":2,"message":"quota"},"attributes":[` +
		`{"key":"gen_ai.operation.name","value":{"stringValue":"chat"}},{"key":"text","value":{"stringValue":"a` + "\xff" + `"}},` +
		`{"key":"quoted","value":{"intValue":"7"}},{"key":"bare","value":{"intValue":8}},{"key":"real","value":{"doubleValue":1.2e8}},` +
		`{"key":"list","value":{"arrayValue":{"values":[]}}},{"key":"gen_ai.tool.definitions","value":{"stringValue":"x"}}]`))
	require.NoError(t, err)
	span := batches[0].ScopeSpans[0].Spans[0]
	assert.Equal(t, []byte{1, 2, 3, 4, 5, 6, 7, 8}, span.SpanId)
	assert.False(t, validID(span.ParentSpanId))
	assert.Equal(t, []uint64{1780000000000000001, 1780000000000000002}, []uint64{span.StartTimeUnixNano, span.EndTimeUnixNano})
	assert.Equal(t, "quota", span.Status.Message)
	var pairs []string
	for _, a := range span.Attributes {
		pairs = append(pairs, a.Key+"="+a.Value.GetStringValue())
	}
	assert.Equal(t, []string{"gen_ai.operation.name=chat", "text=a\ufffd", "quoted=7", "bare=8", "real=120000000"}, pairs)
}

func TestParseJSONNeverQuotesItsInput(t *testing.T) {
	for body, want := range map[string]error{
		string(request(`"spanId":"hunter2"`)): ErrNotTraces,
		`["hunter2"]`:                         ErrNotTraces,
		`{"resourceSpans":["hunter2"`:         rawjson.ErrTruncated,
		"\ufeff{}":                            nil,
	} {
		_, err := ParseJSON([]byte(body))
		assert.Equal(t, want, err, body)
	}
}
