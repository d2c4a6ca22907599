package vscodechat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
	"github.com/chronicle/chronicle/internal/session/limits"
)

const (
	kindRead     = chroniclev1.ToolKind_TOOL_KIND_READ
	kindEdit     = chroniclev1.ToolKind_TOOL_KIND_EDIT
	kindShell    = chroniclev1.ToolKind_TOOL_KIND_SHELL
	kindSubagent = chroniclev1.ToolKind_TOOL_KIND_SUBAGENT
	kindMCP      = chroniclev1.ToolKind_TOOL_KIND_MCP

	unfinished = chroniclev1.ToolOutcome_TOOL_OUTCOME_UNSPECIFIED
	succeeded  = chroniclev1.ToolOutcome_TOOL_OUTCOME_SUCCEEDED
	failed     = chroniclev1.ToolOutcome_TOOL_OUTCOME_FAILED
	denied     = chroniclev1.ToolOutcome_TOOL_OUTCOME_DENIED
)

// roundNames maps a tool's id in a response to its name in the rounds, where the two differ.
var roundNames = map[string]string{
	"copilot_readFile":           "read_file",
	"copilot_createFile":         "create_file",
	"copilot_replaceString":      "replace_string_in_file",
	"copilot_multiReplaceString": "multi_replace_string_in_file",
	"copilot_insertEdit":         "insert_edit_into_file",
	"copilot_applyPatch":         "apply_patch",
	"copilot_editNotebook":       "edit_notebook_file",
	"copilot_listDirectory":      "list_dir",
	"copilot_findFiles":          "file_search",
	"copilot_findTextInFiles":    "grep_search",
	"copilot_searchCodebase":     "semantic_search",
	"copilot_fetchWebPage":       "fetch_webpage",
	"copilot_getErrors":          "get_errors",
	"copilot_runInTerminal":      "run_in_terminal",
}

// toolCalls gathers the tool calls of one request.
type toolCalls struct {
	calls     []*chroniclev1.ToolCall
	subagents []string
	edits     []edit
	// seen maps a call's id to its index, as a call that changed state can be listed again.
	seen map[string]int
	// paired holds what the rounds say of each call.
	paired []roundCall
	rounds []roundCall
	// unpaired are the rounds' calls that no part has claimed, by name.
	unpaired map[string][]roundCall
}

func newToolCalls(request *node) *toolCalls {
	tc := &toolCalls{seen: map[string]int{}, rounds: readRounds(request), unpaired: map[string][]roundCall{}}
	for _, call := range tc.rounds {
		tc.unpaired[call.name] = append(tc.unpaired[call.name], call)
	}
	return tc
}

func (tc *toolCalls) add(part rawjson.Object) {
	if string(part.Get("kind").Body()) != "toolInvocationSerialized" {
		tc.addEdits(part)
		return
	}
	name, id := extract.Label(part.Get("toolId")), extract.Label(part.Get("toolCallId"))
	if i, ok := tc.seen[id]; ok && id != "" && tc.calls[i].Name == name {
		tc.calls[i] = newToolCall(name, part, tc.paired[i])
		return
	}
	// The inner half of another call is not counted.
	if strings.HasPrefix(name, "vscode_") && strings.HasSuffix(name, "_internal") || len(tc.calls) >= limits.TurnItems {
		return
	}
	// The ids differ, so the two lists are paired by name and order. A subagent's calls are in no round.
	var round roundCall
	if key := cmp.Or(roundNames[name], name); len(tc.unpaired[key]) > 0 && !bySubagent(name, part) {
		round, tc.unpaired[key] = tc.unpaired[key][0], tc.unpaired[key][1:]
	}
	tc.seen[id] = len(tc.calls)
	tc.append(name, part, round)
}

func (tc *toolCalls) append(name string, part rawjson.Object, round roundCall) {
	call := newToolCall(name, part, round)
	tc.calls, tc.paired = append(tc.calls, call), append(tc.paired, round)
	if call.Kind == kindSubagent {
		tc.subagents = append(tc.subagents, cmp.Or(
			extract.Label(part.Get("toolSpecificData").Get("agentName")),
			extract.Label(extract.Arguments(round.arguments).Get("agentName")),
			"subagent"))
	}
}

// close returns the calls. The rounds stand in for a response that lists none.
func (tc *toolCalls) close() []*chroniclev1.ToolCall {
	if len(tc.calls) == 0 {
		for _, round := range tc.rounds {
			tc.append(round.name, nil, round)
		}
	}
	tc.attachEdits()
	for _, call := range tc.calls {
		if e := call.Evidence; len(e.Paths) == 0 && e.Arguments == "" && e.Output == "" {
			call.Evidence = nil
		}
	}
	return tc.calls
}

func bySubagent(name string, part rawjson.Object) bool {
	return name != "runSubagent" && (isSet(part.Get("subAgentInvocationId")) || part.Get("fromSubAgent").IsTrue())
}

func newToolCall(name string, part rawjson.Object, round roundCall) *chroniclev1.ToolCall {
	call := &chroniclev1.ToolCall{
		Name:       name,
		Kind:       toolcall.CopilotKind(cmp.Or(roundNames[name], name)),
		BySubagent: bySubagent(name, part),
		Evidence:   &chroniclev1.Evidence{},
	}
	call.Target = toolcall.CopilotTarget(cmp.Or(roundNames[name], name), extract.Arguments(firstOf(round.arguments, part.Get("toolSpecificData").Get("rawInput"))))
	data, details := part.Get("toolSpecificData"), part.Get("resultDetails")
	output, size := resultText(details.Get("output"))
	if shown := data.Get("terminalCommandOutput").Get("text").Body(); len(shown) > 0 {
		output, size = shown, shown.Size()
	} else if size == 0 {
		output, size = resultText(round.result)
	}
	call.OutputSize = int64(size)

	github := false
	switch {
	case strings.HasPrefix(name, "mcp_") || string(part.Get("source").Get("type").Body()) == "mcp":
		call.Kind = kindMCP
		// The server's name is cut short in the tool's.
		if github = strings.Contains(strings.ToLower(name+" "+extract.Label(part.Get("source").Get("label"))), "github"); github {
			arguments := firstOf(data.Get("rawInput"), details.Get("input"), round.arguments)
			call.Evidence.Arguments = extract.ScalarArguments(extract.Arguments(arguments))
		}
	case call.Kind == kindShell || string(data.Get("kind").Body()) == "terminal":
		line := data.Get("commandLine")
		call.Kind = kindShell
		call.Command = extract.Command(firstOf(line.Get("userEdited"), line.Get("toolEdited"), line.Get("original"),
			data.Get("command"), extract.Arguments(round.arguments).Get("command")))
		call.ExitCode = extract.ExitCode(data.Get("terminalCommandState").Get("exitCode"))
	case call.Kind == kindRead || call.Kind == kindEdit:
		if call.Evidence.Paths = messagePaths(part); len(call.Evidence.Paths) == 0 {
			call.Evidence.Paths = round.paths()
		}
		call.Evidence.Paths = slices.DeleteFunc(call.Evidence.Paths, isScratch)
		if call.Kind == kindEdit && len(call.Evidence.Paths) > 0 {
			call.Evidence.Edits = round.edits(call.Evidence.Paths[0])
		}
	}

	switch call.Outcome = outcome(part, round, call.GetExitCode()); {
	case call.Outcome == denied:
	case call.Kind == kindShell:
		call.Evidence.Output = extract.CommandOutput(call.Command, call.Outcome == failed, output)
	case call.Outcome == failed:
		call.Evidence.Output = extract.Ends(output)
	case github:
		call.Evidence.Output = extract.Start(output)
	}
	return call
}

// The values of isConfirmed.type with which a call did not run.
const (
	confirmationDenied  = 0
	confirmationSkipped = 5
)

// outcome makes do without a success flag: isComplete only means finished.
func outcome(part rawjson.Object, round roundCall, exitCode int32) chroniclev1.ToolOutcome {
	confirmation := part.Get("isConfirmed")
	how, ok := confirmation.Get("type").Number()
	switch {
	case confirmation.IsFalse(), ok && (how == confirmationDenied || how == confirmationSkipped):
		return denied
	case exitCode != 0, part.Get("resultDetails").Get("isError").IsTrue():
		return failed
	case part.Get("isComplete").IsTrue(), round.result != nil:
		return succeeded
	}
	return unfinished
}

// messagePaths returns the files that a call's message links to.
func messagePaths(part rawjson.Object) []string {
	var paths []string
	for _, v := range firstOf(part.Get("pastTenseMessage").Get("uris"), part.Get("invocationMessage").Get("uris")).Members() {
		if path := readURI(v).filePath(); path != "" {
			paths = turns.Append(paths, path)
		}
	}
	return paths
}

// firstOf returns the first string or object that has something in it.
func firstOf(values ...rawjson.Value) rawjson.Value {
	for _, v := range values {
		if (v.IsString() || v.IsObject()) && len(v) > len(`{}`) {
			return v
		}
	}
	return nil
}
