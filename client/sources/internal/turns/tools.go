package turns

import (
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// StartTool adds a call to the turn, and keeps it under its id, if it has one, for its result.
func (b *Builder) StartTool(id string, call *chroniclev1.ToolCall) {
	t := b.current
	if !call.ByUser { // a person's own command does not stretch the turn
		b.work()
	}
	toolcall.SetEditTime(call, b.Now())
	if len(t.ToolCalls) < limits.TurnItems {
		if t.ToolCalls = append(t.ToolCalls, call); id != "" {
			t.running[id] = call
		}
	}
}

// Tool returns the call that is kept under an id, or nil if there is none in the turns that have not been sent.
func (b *Builder) Tool(id string) *chroniclev1.ToolCall {
	t := b.turnOfTool(id)
	if t == nil {
		return nil
	}
	call := t.running[id]
	if t == b.current && !call.ByUser {
		b.work()
	}
	return call
}

// MoveTool keeps a call under a new id, in place of any other that has that id.
func (b *Builder) MoveTool(id, newID string) {
	b.ForgetTool(newID)
	if t := b.turnOfTool(id); t != nil {
		t.running[newID] = t.running[id]
		delete(t.running, id)
	}
}

// ForgetTool notes that no more is to come of a call.
func (b *Builder) ForgetTool(id string) {
	if t := b.turnOfTool(id); t != nil {
		delete(t.running, id)
	}
}

// ForgetTools gives up on every call, as when the process that ran them is gone.
func (b *Builder) ForgetTools() {
	clear(b.current.running)
	for _, t := range b.held {
		clear(t.running)
	}
}

func (b *Builder) turnOfTool(id string) *turn {
	if b.current.running[id] != nil {
		return b.current
	}
	for _, t := range slices.Backward(b.held) {
		if t.running[id] != nil {
			return t
		}
	}
	return nil
}

// waiting reports whether one of the turn's calls may still get its result.
func (t *turn) waiting() bool {
	for _, call := range t.running {
		if call.Outcome == chroniclev1.ToolOutcome_TOOL_OUTCOME_UNSPECIFIED {
			return true
		}
	}
	return false
}
