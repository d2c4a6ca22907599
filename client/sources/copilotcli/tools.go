package copilotcli

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/sources/internal/extract"
	"github.com/chronicle/chronicle/client/sources/internal/rawjson"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/limits"
)

const (
	succeeded = chroniclev1.ToolOutcome_TOOL_OUTCOME_SUCCEEDED
	failed    = chroniclev1.ToolOutcome_TOOL_OUTCOME_FAILED
	denied    = chroniclev1.ToolOutcome_TOOL_OUTCOME_DENIED
)

var toolKinds = map[string]chroniclev1.ToolKind{
	"view":               chroniclev1.ToolKind_TOOL_KIND_READ,
	"create":             chroniclev1.ToolKind_TOOL_KIND_EDIT,
	"edit":               chroniclev1.ToolKind_TOOL_KIND_EDIT,
	"str_replace":        chroniclev1.ToolKind_TOOL_KIND_EDIT,
	"str_replace_editor": chroniclev1.ToolKind_TOOL_KIND_EDIT,
	"apply_patch":        chroniclev1.ToolKind_TOOL_KIND_EDIT,
	"bash":               chroniclev1.ToolKind_TOOL_KIND_SHELL,
	"powershell":         chroniclev1.ToolKind_TOOL_KIND_SHELL,
	"local_shell":        chroniclev1.ToolKind_TOOL_KIND_SHELL,
	"grep":               chroniclev1.ToolKind_TOOL_KIND_SEARCH,
	"rg":                 chroniclev1.ToolKind_TOOL_KIND_SEARCH,
	"glob":               chroniclev1.ToolKind_TOOL_KIND_SEARCH,
	"task":               chroniclev1.ToolKind_TOOL_KIND_SUBAGENT,
}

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
	name := extract.Label(e.data.Get("toolName"))
	call := &toolCall{ToolCall: &chroniclev1.ToolCall{
		Name:       name,
		Kind:       toolKinds[name],
		BySubagent: e.bySubagent(),
		ByUser:     string(e.kind) == "tool.user_requested",
	}}
	arguments := extract.Arguments(e.data.Get("arguments"))
	server := extract.Label(e.data.Get("mcpServerName"))
	switch {
	case server != "" || strings.Contains(name, "-"): // built-in tools use underscores
		call.Kind = chroniclev1.ToolKind_TOOL_KIND_MCP
		if server == "" {
			server = name[:strings.LastIndexByte(name, '-')]
		}
		if call.github = strings.Contains(strings.ToLower(server), "github"); call.github {
			call.evidence().Arguments = extract.ScalarArguments(arguments)
		}
	case name == "apply_patch":
		if arguments.IsObject() {
			arguments = firstOf(arguments, "input", "patch")
		}
		call.setPaths(extract.PatchPaths(arguments.Body()), f)
	case call.Kind == chroniclev1.ToolKind_TOOL_KIND_READ, call.Kind == chroniclev1.ToolKind_TOOL_KIND_EDIT:
		if name == "str_replace_editor" && string(arguments.Get("command").Body()) == "view" {
			call.Kind = chroniclev1.ToolKind_TOOL_KIND_READ
		}
		call.setPaths([]string{extract.Label(arguments.Get("path"))}, f)
	case call.Kind == chroniclev1.ToolKind_TOOL_KIND_SHELL:
		call.Command = extract.Command(arguments.Get("command"))
	case name == "read_bash", name == "read_powershell", name == "write_bash", name == "write_powershell":
		call.shell = extract.Label(firstOf(arguments, "shellId", "sessionId"))
	}
	return call
}

func firstOf(object rawjson.Value, key, otherKey string) rawjson.Value {
	if v := object.Get(key); v != nil {
		return v
	}
	return object.Get(otherKey)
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
		call.Kind, call.Evidence = chroniclev1.ToolKind_TOOL_KIND_EDIT, nil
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

func (c *toolCall) setPaths(paths []string, f *folder) {
	if paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" || f.isScratch(path) }); len(paths) > 0 {
		c.evidence().Paths = paths
	}
}
