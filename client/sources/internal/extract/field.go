// Package extract takes from a log's raw fields the little that a source sends on: bounded text, plausible
// numbers and times, and the evidence of tool calls. Nothing that it returns aliases the log.
package extract

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/client/sources/internal/rawjson"
	"github.com/chronicle/chronicle/internal/limits"
)

// Text returns the first keep characters of s with the secret filter's look-ahead, and the
// length of the whole in characters.
func Text(s rawjson.String, keep int) (text string, length int) {
	// An escape takes at most 12 bytes for a character, and 6 for a byte.
	head := s.Head(12*min(keep, len(s)) + 6*limits.LookAhead + 12)
	text = head.Decode()
	return Cut(text, keep), utf8.RuneCountInString(text) + s[len(head):].Length()
}

// Cut is limits.CutWithLookAhead for a result that will outlive text.
func Cut(text string, keep int) string {
	if cut := limits.CutWithLookAhead(text, keep); len(cut) < len(text) {
		return strings.Clone(cut)
	}
	return text
}

// Label returns a string that ought to be short, such as a name, path or error message.
func Label(v rawjson.Value) string {
	return Cut(v.Body().Head(6*(limits.Path+limits.LookAhead)).Decode(), limits.Path)
}

// Command returns as much of a shell command as ingest reads.
func Command(v rawjson.Value) string {
	text, _ := Text(v.Body(), limits.Command)
	return text
}

// Model returns a model's id without Copilot's vendor prefix. "auto" is not a model.
func Model(id string) string {
	if id = strings.TrimPrefix(id, "copilot/"); id != "auto" {
		return id
	}
	return ""
}

// The largest believable figures. Sums of them stay far from overflow.
const (
	maxTokens   = 1e12
	maxNanoAIU  = 1e15 // $10,000
	maxRequests = 1e7
)

// Tokens returns a count of tokens, or nil if v is absent, negative or absurd.
func Tokens(v rawjson.Value) *int64 { return scaled(v, 1, maxTokens) }

// NanoAIU is like Tokens for a cost in nano AIU.
func NanoAIU(v rawjson.Value) *int64 { return scaled(v, 1, maxNanoAIU) }

// Credits is like NanoAIU for a cost that was logged in AI credits.
func Credits(v rawjson.Value) *int64 { return scaled(v, 1e9, maxNanoAIU) }

// Requests is like Tokens for a number of requests, which can be a fraction.
func Requests(v rawjson.Value) *float64 {
	if n, ok := v.Number(); ok && 0 <= n && n <= maxRequests {
		return new(n)
	}
	return nil
}

func scaled(v rawjson.Value, unit, most float64) *int64 {
	if n, ok := v.Number(); ok && 0 <= n && n*unit <= most {
		return new(int64(math.Round(n * unit)))
	}
	return nil
}

// OrZero returns a figure, or zero if it is unknown.
func OrZero[T int64 | float64](figure *T) T {
	if figure == nil {
		return 0
	}
	return *figure
}

// Sum adds two figures. The sum is unknown only if both are.
func Sum[T int64 | float64](a, b *T) *T {
	if a == nil && b == nil {
		return nil
	}
	return new(OrZero(a) + OrZero(b))
}

// ExitCode returns a command's exit code, or nil. Windows' unsigned codes wrap to their signed form.
func ExitCode(v rawjson.Value) *int32 {
	if n, ok := v.Number(); ok && math.MinInt32 <= n && n <= math.MaxUint32 {
		return new(int32(int64(n)))
	}
	return nil
}

// Time reads RFC 3339 or epoch milliseconds. It returns the zero time for anything else, and for a
// date at which no agent can have run.
func Time(v rawjson.Value) time.Time {
	const earliest, latest = 946684800, 7258118400 // the years 2000 and 2200
	var t time.Time
	if ms, ok := v.Number(); ok && 0 < ms && ms < latest*1000 {
		t = time.UnixMilli(int64(ms))
	} else if body := v.Body(); len(body) == 0 || len(body) > 64 || t.UnmarshalText(body) != nil {
		return time.Time{}
	}
	if t.Unix() < earliest || t.Unix() > latest {
		return time.Time{}
	}
	return t.UTC()
}

// Timestamp converts a time. The zero time is absent.
func Timestamp(t time.Time) *timestamppb.Timestamp {
	if t.IsZero() {
		return nil
	}
	return timestamppb.New(t)
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
