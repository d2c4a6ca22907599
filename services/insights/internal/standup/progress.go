package standup

import (
	"slices"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/shell"
	"github.com/chronicle/chronicle/services/insights/internal/history"
)

// progress is where the tool calls left a piece of work.
type progress struct {
	commits int
	// pushed is true if nothing was committed after the last push.
	pushed bool
	// changed is true if anything was ever edited, committed, pushed or merged.
	changed bool
	// uncommitted is true if there are edits after the last commit, push or merge.
	uncommitted bool
	// completed is true if the agent's runtime recorded the task as complete after the last edit.
	completed bool
	// mergedHere is true if a turn merged a pull request, so that the order of events is known.
	mergedHere bool
	// lastEdit is the start of the last turn that edited.
	lastEdit time.Time
	// failing is the commands that have not worked since they failed, by name.
	failing map[string]failure
	// calls counts the tool calls replayed, and saved is that count at the last commit, push or merge.
	calls, saved int
}

type failure struct {
	command shell.Command
	call    *chroniclev1.ToolCall
	order   int
}

func replay(work *history.Work) *progress {
	p := &progress{failing: map[string]failure{}}
	for _, step := range work.Steps {
		for _, call := range step.Turn.GetToolCalls() {
			p.act(call, step.Turn.GetTime().AsTime())
			p.calls++
			p.run(call)
		}
		if step.Turn.GetOutcome() == chroniclev1.TurnOutcome_TURN_OUTCOME_TASK_COMPLETED {
			p.completed = true
		}
	}
	return p
}

func (p *progress) act(call *chroniclev1.ToolCall, at time.Time) {
	if history.Changes(call) {
		p.changed, p.uncommitted, p.completed, p.lastEdit = true, true, false, at
	}
	for _, action := range call.GetActions() {
		switch action {
		case chroniclev1.Action_ACTION_COMMIT:
			p.commits++
			p.pushed = false
		case chroniclev1.Action_ACTION_PUSH:
			p.pushed = true
		case chroniclev1.Action_ACTION_MERGE_PULL_REQUEST:
			p.mergedHere = true
		default:
			continue
		}
		p.changed, p.uncommitted, p.saved = true, false, p.calls
	}
}

func (p *progress) run(call *chroniclev1.ToolCall) {
	switch {
	case history.Failed(call):
		if command, ok := culprit(call); ok {
			p.failing[command.Name()] = failure{command, call, p.calls}
		}
	case history.Succeeded(call) && len(p.failing) > 0:
		for _, command := range shell.Split(call.GetCommand()) {
			delete(p.failing, command.Name())
		}
		if history.Did(call, chroniclev1.Action_ACTION_CHECK) {
			for name, earlier := range p.failing {
				if history.CouldNotRun(earlier.call) { // the agent has found the right command
					delete(p.failing, name)
				}
			}
		}
	}
}

// culprit returns the command that made a line fail, unless its failure is no fault.
func culprit(call *chroniclev1.ToolCall) (shell.Command, bool) {
	if strings.Contains(call.GetErrorLine(), "nothing to commit") {
		return shell.Command{}, false
	}
	committed, pushed := history.Did(call, chroniclev1.Action_ACTION_COMMIT), history.Did(call, chroniclev1.Action_ACTION_PUSH)
	if !committed && !pushed {
		return shell.Main(call.GetCommand())
	}
	// The line got as far as its commit or push, so only what came after can have failed.
	for _, c := range slices.Backward(shell.Split(call.GetCommand())) {
		if committed && c.Is("git commit") || pushed && c.Is("git push") {
			break
		}
		if !c.Probes() {
			return c, true
		}
	}
	return shell.Command{}, false
}

// lastFailure returns the latest of the failures that keep accepts, and a check before any other command.
func (p *progress) lastFailure(keep func(failure) bool) (shell.Command, bool) {
	var last failure
	for _, f := range p.failing {
		outranks := f.order > last.order
		if f.command.Checks() != last.command.Checks() {
			outranks = f.command.Checks()
		}
		if keep(f) && outranks {
			last = f
		}
	}
	return last.command, last.call != nil
}
