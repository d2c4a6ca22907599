package copilotcli

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// A turn is a Turn that is still being built.
type turn struct {
	*chroniclev1.Turn
	index      int
	start, end time.Time
	place      place
	// running counts the tool calls that have not completed.
	running int
	// borrowed are the calls that another session's records describe.
	borrowed []*chroniclev1.ModelCall
	// ownCalls is true once the main agent has a record of this session.
	ownCalls bool
}

func newTurn(index int) *turn {
	return &turn{Turn: &chroniclev1.Turn{}, index: index}
}

// appendItem drops what ingest would, so that one endless turn cannot fill memory.
func appendItem[T any](items []T, item T) []T {
	if len(items) >= limits.TurnItems {
		return items
	}
	return append(items, item)
}

func (t *turn) begin(e *event, at place, mode string) {
	t.start, t.end, t.place = e.time, e.time, at
	t.Prompt, t.PromptLength = e.prompt, int32(e.promptLength)
	t.Mode = cmp.Or(extract.Label(e.data.Get("agentMode")), mode)
	t.Inherited = e.copied
	t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED, ""
	for item := range e.data.Get("attachments").Items() {
		attachment := &chroniclev1.Attachment{Kind: extract.Label(item.Get("type"))}
		for _, key := range []string{"path", "filePath", "url", "displayName", "title"} {
			attachment.Name = cmp.Or(attachment.Name, extract.Label(item.Get(key)))
		}
		if attachment.Kind != "" || attachment.Name != "" {
			t.Attachments = appendItem(t.Attachments, attachment)
		}
	}
}

func (t *turn) addReply(e *event, keep int) {
	if e.bySubagent() {
		return
	}
	if t.Outcome == chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED { // the agent recovered
		t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED, ""
	}
	text, length := extract.Text(e.data.Get("content").Body(), keep)
	if chunk, _ := e.data.Get("chunkIndex").Number(); chunk > 0 {
		text, length = extract.Cut(t.Response+text, keep), length+int(t.ResponseLength)
	}
	t.respond(text, length)
}

func (t *turn) respond(text string, length int) {
	if strings.TrimSpace(text) != "" {
		t.Response, t.ResponseLength = text, int32(min(length, math.MaxInt32))
	}
}

func (t *turn) addEnding(e *event, keep int) {
	switch string(e.kind) {
	case "abort":
		t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED, ""
	case "session.error":
		if t.Outcome != chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED {
			t.Outcome = chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED
			t.Error = cmp.Or(extract.Label(e.data.Get("message")), extract.Label(e.data.Get("errorType")))
		}
	case "session.task_complete":
		t.respond(extract.Text(e.data.Get("summary").Body(), keep))
		t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED, ""
		if outcome := extract.Label(e.data.Get("outcome")); !e.data.Get("success").IsFalse() && cmp.Or(outcome, "completed") == "completed" {
			t.Outcome = chroniclev1.TurnOutcome_TURN_OUTCOME_TASK_COMPLETED
		}
	}
}

func (t *turn) addSkill(name string) {
	if name != "" && !slices.Contains(t.Skills, name) {
		t.Skills = appendItem(t.Skills, name)
	}
}

func (t *turn) addRecord(e *event, sessionID string) {
	call := e.record.call
	call.Time = extract.Timestamp(e.time)
	if call.BySubagent {
		t.ModelCalls = addCall(t.ModelCalls, call)
		return
	}
	if !call.Compaction {
		t.ToolDefinitionTokens = cmp.Or(e.record.toolTokens, t.ToolDefinitionTokens)
	}
	if from := e.record.session; len(from) > 0 && sessionID != "" && string(from) != sessionID {
		t.borrowed = addCall(t.borrowed, call)
		return
	}
	t.ownCalls = t.ownCalls || string(e.record.session) == sessionID && !call.Compaction
	t.ModelCalls = addCall(t.ModelCalls, call)
}

// settleInheritance lets the records overrule the clock. A turn that a fork went on with keeps only the
// fork's own calls, as the parent is billed for the others.
func (t *turn) settleInheritance() {
	t.Inherited = !t.ownCalls && (t.Inherited || len(t.borrowed) > 0)
	if t.Inherited {
		for _, call := range t.ModelCalls {
			t.borrowed = addCall(t.borrowed, call)
		}
		t.ModelCalls = t.borrowed
	}
}

// finish returns the message, and lets go of it. fallback is the time of a turn that has none.
func (t *turn) finish(fallback time.Time) *chroniclev1.Turn {
	start := cmp.Or(t.start, fallback)
	t.Time, t.EndTime = extract.Timestamp(start), extract.Timestamp(extract.Latest(start, t.end))
	t.Repository, t.Branch = t.place.repository, t.place.branch
	if t.place.cwd != "" || t.place.root != "" {
		t.Workspace = &chroniclev1.Workspace{Cwd: t.place.cwd, Root: t.place.root}
	}
	for _, call := range t.ModelCalls {
		if call.Time == nil {
			call.Time = extract.Timestamp(start)
		}
	}
	message := t.Turn
	*t = turn{}
	return message
}
