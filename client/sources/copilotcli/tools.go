package copilotcli

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
	"github.com/chronicle/chronicle/internal/session/limits"
)

const (
	succeeded = chroniclev1.ToolOutcome_TOOL_OUTCOME_SUCCEEDED
	failed    = chroniclev1.ToolOutcome_TOOL_OUTCOME_FAILED
	denied    = chroniclev1.ToolOutcome_TOOL_OUTCOME_DENIED
)

// A toolCall is a ToolCall that is waiting for its result.
type toolCall struct {
	*chroniclev1.ToolCall
	turn   *turn
	github bool
	// shell names the shell that the call runs its command in, or reads from.
	shell string
}

// toolCalls joins completions, which have no name, to their starts.
type toolCalls struct {
	running map[string]*toolCall
	// background holds, by shell, the commands that were still running when their call returned.
	background map[string]*toolCall
}

func (tc *toolCalls) start(t *turn, e *event, f *folder) {
	id := extract.Label(e.data.Get("toolCallId"))
	if len(t.ToolCalls) >= limits.TurnItems {
		return
	}
	if earlier := tc.running[id]; earlier != nil {
		if earlier.ByUser {
			return
		}
		earlier.turn.running--
	}
	call := newToolCall(e, f)
	call.turn = t
	t.ToolCalls = append(t.ToolCalls, call.ToolCall)
	if id == "" {
		return
	}
	if tc.running == nil {
		tc.running, tc.background = map[string]*toolCall{}, map[string]*toolCall{}
	}
	tc.running[id] = call
	t.running++
}

func newToolCall(e *event, f *folder) *toolCall {
	name, arguments := extract.Label(e.data.Get("toolName")), extract.Arguments(e.data.Get("arguments"))
	call := &toolCall{}
	if server := extract.Label(e.data.Get("mcpServerName")); server != "" {
		call.ToolCall = toolcall.MCP(name, server, arguments)
	} else {
		call.ToolCall = toolcall.Copilot(name, arguments)
	}
	call.BySubagent, call.ByUser = e.bySubagent(), string(e.kind) == "tool.user_requested"
	call.github = call.GetEvidence().GetArguments() != ""
	if paths := call.GetEvidence().GetPaths(); len(paths) > 0 {
		call.setPaths(paths, f)
		toolcall.SetEditTime(call.ToolCall, extract.Timestamp(e.time))
	}
	switch name {
	case "read_bash", "read_powershell", "write_bash", "write_powershell":
		call.shell = extract.Label(arguments.First("shellId", "sessionId"))
	}
	return call
}

// decide notes a refusal, which the completion that follows may report as a plain failure.
func (tc *toolCalls) decide(e *event) {
	call := tc.running[string(e.data.Get("toolCallId").Body())]
	if call != nil && bytes.HasPrefix(e.data.Get(resultKind).Body(), []byte("denied")) {
		call.Outcome = denied
	}
}

// complete returns the call that the event ends, or nil if its start is not in the log.
func (tc *toolCalls) complete(e *event, f *folder) *toolCall {
	id := extract.Label(e.data.Get("toolCallId"))
	call := tc.running[id]
	if call == nil {
		return nil
	}
	delete(tc.running, id)
	call.turn.running--
	call.ByUser = call.ByUser || e.data.Get("isUserRequested").IsTrue()

	output := call.readOutcome(e)
	call.OutputSize = int64(output.Size())
	switch {
	case call.Kind == chroniclev1.ToolKind_TOOL_KIND_SHELL || call.shell != "":
		tc.completeShell(call, e, output)
		return call
	case call.Outcome == failed:
		call.setOutput(extract.Ends(output))
	case call.github && call.Outcome == succeeded:
		call.setOutput(extract.Start(output))
	}
	var edited []string
	for edit := range e.data.Get("fileEdits").Items() {
		edited = appendItem(edited, extract.Label(edit.Get("path")))
	}
	if len(edited) > 0 && call.Kind != chroniclev1.ToolKind_TOOL_KIND_MCP {
		call.Kind = chroniclev1.ToolKind_TOOL_KIND_EDIT
		call.setPaths(edited, f)
	}
	return call
}

// readOutcome sets the outcome that the runtime reported, and returns the output or the error message.
func (c *toolCall) readOutcome(e *event) rawjson.String {
	success, problem := e.data.Get("success"), e.data.Get("error")
	if success.IsTrue() || !success.IsFalse() && !problem.IsObject() && !problem.IsString() {
		c.Outcome = succeeded
		return e.output
	}
	if code := string(problem.Get("code").Body()); code == "denied" || code == "rejected" {
		c.Outcome = denied
	}
	c.Outcome = cmp.Or(c.Outcome, failed)
	if problem.IsObject() {
		problem = problem.Get("message")
	}
	if len(problem.Body()) > 0 {
		return problem.Body()
	}
	return e.output
}

// forget gives up on a turn's calls, as it is about to be sent.
func (tc *toolCalls) forget(t *turn) {
	if t.running > 0 {
		ofTurn := func(_ string, call *toolCall) bool { return call.turn == t }
		maps.DeleteFunc(tc.running, ofTurn)
		maps.DeleteFunc(tc.background, ofTurn)
	}
}

// abandon gives up on every call: the process that ran them is gone.
func (tc *toolCalls) abandon() {
	for _, calls := range []map[string]*toolCall{tc.running, tc.background} {
		for _, call := range calls {
			call.turn.running--
		}
		clear(calls)
	}
}

func (c *toolCall) evidence() *chroniclev1.Evidence {
	if c.Evidence == nil {
		c.Evidence = &chroniclev1.Evidence{}
	}
	return c.Evidence
}

func (c *toolCall) setOutput(output string) {
	if output != "" {
		c.evidence().Output = output
	}
}

// setPaths makes the files, less the agent's own, and what was written to them all of a call's evidence.
func (c *toolCall) setPaths(paths []string, f *folder) {
	edits := slices.DeleteFunc(c.GetEvidence().GetEdits(), func(edit *chroniclev1.Edit) bool { return f.isScratch(edit.Path) })
	c.Evidence = nil
	if paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" || f.isScratch(path) }); len(paths) > 0 {
		c.Evidence = &chroniclev1.Evidence{Paths: paths, Edits: edits}
	}
}
