package filter

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/internal/session/limits"
)

func newFilter(t *testing.T) Filter {
	secrets, err := redact.New(nil)
	require.NoError(t, err)
	return Filter{Secrets: secrets, Keep: config.Keep{Prompt: 60, Response: 60}}
}

// token returns a GitHub token that exists nowhere but in this run.
func token() string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random, text := rand.New(rand.NewPCG(1, 2)), []byte("ghp_")
	for range 36 {
		text = append(text, alphabet[random.IntN(len(alphabet))])
	}
	return string(text)
}

// plant puts a text in every string of a message, at any depth, except the named fields.
func plant(m protoreflect.Message, text string, except ...protoreflect.FullName) {
	for i := range m.Descriptor().Fields().Len() {
		field := m.Descriptor().Fields().Get(i)
		switch isString := field.Kind() == protoreflect.StringKind; {
		case slices.Contains(except, field.FullName()):
		case isString && field.IsList():
			m.Mutable(field).List().Append(protoreflect.ValueOfString(text))
		case isString:
			m.Set(field, protoreflect.ValueOfString(text))
		case field.Message() != nil && field.IsList():
			plant(m.Mutable(field).List().AppendMutable().Message(), text, except...)
		case field.Message() != nil:
			plant(m.Mutable(field).Message(), text, except...)
		}
	}
}

// TestNoFieldKeepsASecret fails when a string field is added to these messages and the filter is not told.
func TestNoFieldKeepsASecret(t *testing.T) {
	f, secret := newFilter(t), token()
	turn, c, span := &chroniclev1.Turn{}, &chroniclev1.Copy{}, &chroniclev1.Span{}
	// These name things, so masking them would not do. The service refuses bad ones, or sets them itself.
	names := []protoreflect.FullName{
		"chronicle.v1.Copy.source", "chronicle.v1.Copy.machine", "chronicle.v1.Copy.log", "chronicle.v1.Session.id", "chronicle.v1.Session.agent",
		"chronicle.v1.Span.owner", "chronicle.v1.Span.trace_id", "chronicle.v1.Span.span_id", "chronicle.v1.Span.parent_span_id",
		"chronicle.v1.Span.session_id", "chronicle.v1.Span.agent",
	}
	for message, filter := range map[proto.Message]func() int32{
		turn: func() int32 { return f.Turn(turn) }, c: func() int32 { return f.Copy(c) }, span: func() int32 { return f.Span(span) },
	} {
		plant(message.ProtoReflect(), "use "+secret, names...)
		assert.Positive(t, filter())
		assert.NotContains(t, protojson.Format(message), secret[4:12])

		once := proto.Clone(message)
		assert.Zero(t, filter())
		assert.True(t, proto.Equal(once, message), "filtering twice is filtering once")
	}
}

func TestASecretIsMaskedBeforeTheCut(t *testing.T) {
	prompt := strings.Repeat("é", 40) + " " + token() + strings.Repeat(" and more", 20)
	turn := &chroniclev1.Turn{Prompt: prompt}
	newFilter(t).Turn(turn)
	assert.NotContains(t, turn.Prompt, token()[:10])
	assert.Equal(t, []int{60, utf8.RuneCountInString(prompt)}, []int{utf8.RuneCountInString(turn.Prompt), int(turn.PromptLength)})
}

func TestUsageIsTotalledFromPossibleFigures(t *testing.T) {
	turn := &chroniclev1.Turn{Usage: &chroniclev1.Usage{InputTokens: new(int64(7))}}
	for range limits.TurnItems + 10 {
		turn.ModelCalls = append(turn.ModelCalls, &chroniclev1.ModelCall{Usage: &chroniclev1.Usage{
			InputTokens: new(int64(2)), OutputTokens: new(int64(-1)), PremiumRequests: new(math.NaN()),
		}})
	}
	f := newFilter(t)
	for range 2 { // the second total is of the folded calls
		f.Turn(turn)
		assert.True(t, proto.Equal(&chroniclev1.Usage{InputTokens: new(int64(2 * (limits.TurnItems + 10)))}, turn.Usage), turn.Usage)
		assert.LessOrEqual(t, len(turn.ModelCalls), limits.TurnItems)
	}
}
