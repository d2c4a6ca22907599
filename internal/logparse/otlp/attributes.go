package otlp

import (
	"slices"
	"strconv"
	"strings"

	commonv1 "go.opentelemetry.io/proto/otlp/common/v1"

	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

type attributes []*commonv1.KeyValue

// text returns the first of the named attributes that has a value. Exporters disagree on types, so numbers
// and flags are given as JSON spells them.
func (a attributes) text(keys ...string) string {
	for _, key := range keys {
		for _, pair := range a {
			if pair.GetKey() != key {
				continue
			}
			switch v := pair.GetValue().GetValue().(type) {
			case *commonv1.AnyValue_StringValue:
				if v.StringValue != "" {
					return v.StringValue
				}
			case *commonv1.AnyValue_IntValue:
				return strconv.FormatInt(v.IntValue, 10)
			case *commonv1.AnyValue_DoubleValue:
				return strconv.FormatFloat(v.DoubleValue, 'g', -1, 64)
			case *commonv1.AnyValue_BoolValue:
				return strconv.FormatBool(v.BoolValue)
			}
		}
	}
	return ""
}

func (a attributes) label(keys ...string) string { return extract.PlainLabel(a.text(keys...)) }

func (a attributes) tokens(keys ...string) *int64 {
	return extract.Tokens(rawjson.Value(a.text(keys...)))
}

func (a attributes) anyUnder(prefix string) bool {
	return slices.ContainsFunc(a, func(pair *commonv1.KeyValue) bool { return strings.HasPrefix(pair.GetKey(), prefix) })
}
