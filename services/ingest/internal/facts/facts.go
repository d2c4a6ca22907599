// Package facts works out what a turn did from the evidence of its tool calls and its text: files,
// pull requests, issues, commits, checks and errors. A turn without evidence keeps the facts that
// it came with, so one that was derived on a laptop is the same on the server.
package facts

import (
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
	"github.com/chronicle/chronicle/internal/session/refs"
)

const (
	succeeded = chroniclev1.ToolOutcome_TOOL_OUTCOME_SUCCEEDED
	failed    = chroniclev1.ToolOutcome_TOOL_OUTCOME_FAILED
)

// A deriver collects the facts of one turn.
type deriver struct {
	turn *chroniclev1.Turn
	refs refs.Set
}

// Derive fills in a turn's derived fields.
func Derive(turn *chroniclev1.Turn) {
	d := &deriver{turn: turn}
	d.refs.Add(turn.GetRefs()...)
	for _, call := range turn.GetToolCalls() {
		// Deriving again from a command that was cut, and without its output, could only get it wrong.
		if turn.GetFilterVersion() != "" && call.GetEvidence() == nil {
			continue
		}
		switch call.GetKind() {
		case chroniclev1.ToolKind_TOOL_KIND_SHELL:
			d.shellCall(call)
		case chroniclev1.ToolKind_TOOL_KIND_MCP:
			d.githubCall(call)
		}
		if call.GetName() == toolcall.ReportProgress {
			d.progressReport(call)
		}
		if call.GetOutcome() == failed && call.GetErrorLine() == "" {
			call.ErrorLine = errorLine(call.GetEvidence().GetOutput())
		}
	}
	d.mentions(turn.GetPrompt())
	d.mentions(turn.GetResponse())
	turn.Refs = d.refs.List()
	deriveFiles(turn)
	turn.ChronicleOnly = onlyCallsChronicle(turn)
}

func addAction(call *chroniclev1.ToolCall, action chroniclev1.Action) {
	if !slices.Contains(call.GetActions(), action) {
		call.Actions = append(call.Actions, action)
	}
}

// sighted records a pull request's state as of the end of the turn.
func (d *deriver) sighted(ref *chroniclev1.Ref, state chroniclev1.PullRequestState) {
	if state == chroniclev1.PullRequestState_PULL_REQUEST_STATE_UNSPECIFIED {
		return
	}
	if ref.State, ref.StateTime = state, d.turn.GetEndTime(); ref.GetStateTime() == nil {
		ref.StateTime = d.turn.GetTime()
	}
	if state == open || state == draft {
		ref.CreateTime = ref.GetStateTime()
	}
}

// onlyCallsChronicle spots turns such as "/chronicle:standup", whose answers would otherwise be
// found by every search that they quote.
func onlyCallsChronicle(turn *chroniclev1.Turn) bool {
	prompt := strings.TrimSpace(turn.GetPrompt())
	calls := strings.HasPrefix(prompt, "/chronicle") || strings.HasPrefix(prompt, "@chronicle")
	for _, call := range turn.GetToolCalls() {
		switch call.GetKind() {
		case chroniclev1.ToolKind_TOOL_KIND_UNSPECIFIED: // bookkeeping, such as report_intent
			continue
		case chroniclev1.ToolKind_TOOL_KIND_MCP:
			if !strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(call.GetName(), "mcp"), "_"), "chronicle") {
				return false
			}
		case chroniclev1.ToolKind_TOOL_KIND_SHELL:
			if main, _ := shell.Main(call.GetCommand()); main.Program != "chronicle" {
				return false
			}
		default:
			return false
		}
		calls = true
	}
	return calls
}
