package turns

import (
	"math"
	"strings"
	"unicode/utf8"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/conversation"
	"github.com/chronicle/chronicle/internal/session/limits"
)

const person = conversation.Person

// The kinds of message, by shorter names.
const (
	Interjection = chroniclev1.MessageKind_MESSAGE_KIND_INTERJECTION
	Refusal      = chroniclev1.MessageKind_MESSAGE_KIND_REFUSAL
	Question     = chroniclev1.MessageKind_MESSAGE_KIND_QUESTION
	Answer       = chroniclev1.MessageKind_MESSAGE_KIND_ANSWER
	Plan         = chroniclev1.MessageKind_MESSAGE_KIND_PLAN
	Command      = chroniclev1.MessageKind_MESSAGE_KIND_COMMAND
)

// Reply adds a reply of the agent's, unless it is blank. Ingest picks the turn's response from among them.
func (b *Builder) Reply(raw rawjson.String) {
	t := b.work()
	if text, length := extract.Text(raw, b.keep.Response); strings.TrimSpace(text) != "" {
		t.Response, t.ResponseLength = text, int32(min(length, math.MaxInt32))
		if t.Outcome == chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED { // the agent recovered
			t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED, ""
		}
		b.addMessage(conversation.Agent, chroniclev1.MessageKind_MESSAGE_KIND_UNSPECIFIED, text, length)
	}
}

// Say adds something else that was said in the turn under way. A Question or a Plan is the agent's, and the
// other kinds are the person's.
func (b *Builder) Say(kind chroniclev1.MessageKind, raw rawjson.String) {
	role, keep := person, b.keep.Prompt
	if kind == Question || kind == Plan {
		role, keep = conversation.Agent, b.keep.Response
	}
	text, length := extract.Text(raw, keep)
	b.addMessage(role, kind, text, length)
}

// addMessage leaves out a blank message, and one that repeats the last, as logs do that have two records for each.
func (b *Builder) addMessage(role chroniclev1.MessageRole, kind chroniclev1.MessageKind, text string, length int) {
	t := b.current
	if n := len(t.Messages); strings.TrimSpace(text) == "" || n > 0 && t.Messages[n-1].Role == role && t.Messages[n-1].Text == text {
		return
	}
	message := &chroniclev1.Message{Role: role, Kind: kind, Text: text, Time: extract.Timestamp(b.now)}
	if length > len(text) || length > utf8.RuneCountInString(text) {
		message.Length = int32(min(length, math.MaxInt32))
	}
	// A turn that never ends keeps how it began, and its latest messages.
	for t.said += len(text); len(t.Messages) >= limits.TurnItems || t.said > limits.TurnText && len(t.Messages) > 1; {
		middle := len(t.Messages) / 2
		t.said, t.Messages = t.said-len(t.Messages[middle].Text), append(t.Messages[:middle], t.Messages[middle+1:]...)
	}
	t.Messages = append(t.Messages, message)
}
