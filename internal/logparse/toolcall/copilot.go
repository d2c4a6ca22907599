package toolcall

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// ReportProgress is the tool with which the coding agent commits and pushes.
const ReportProgress = "report_progress"

var copilotKinds = map[string]chroniclev1.ToolKind{
	// The CLI and the coding agent.
	"view": Read, "create": Edit, "edit": Edit, "str_replace": Edit, "str_replace_editor": Edit, "apply_patch": Edit,
	"bash": Shell, "powershell": Shell, "local_shell": Shell,
	"grep": Search, "rg": Search, "glob": Search, "task": Subagent,

	// VS Code.
	"read_file": Read, "view_image": Read,
	"create_file": Edit, "replace_string_in_file": Edit, "multi_replace_string_in_file": Edit,
	"insert_edit_into_file": Edit, "edit_notebook_file": Edit,
	"list_dir": Search, "file_search": Search, "grep_search": Search, "semantic_search": Search,
	"run_in_terminal": Shell, "runSubagent": Subagent,

	// Visual Studio.
	"get_file": Read, "edit_file": Edit, "code_search": Search, "run_command_in_terminal": Shell,
}

// CopilotKind classifies one of Copilot's built-in tools.
func CopilotKind(name string) chroniclev1.ToolKind { return copilotKinds[name] }

// Copilot describes a call that Copilot made, on any of its surfaces.
func Copilot(name string, arguments rawjson.Value) *chroniclev1.ToolCall {
	arguments = extract.Arguments(arguments)
	call := copilotCall(name, arguments)
	call.Target = CopilotTarget(name, arguments)
	return call
}

// CopilotTarget returns what a search or fetch looked for, and nothing for any other tool.
func CopilotTarget(name string, arguments rawjson.Value) string {
	if name = strings.ToLower(name); copilotKinds[name] != Search && !strings.Contains(name, "search") && !strings.Contains(name, "fetch") {
		return ""
	}
	for _, key := range []string{"pattern", "url", "urls", "query", "searchQueries", "path"} {
		target := arguments.Get(key)
		var items []string
		for item := range target.Items() {
			items = append(items, extract.Command(item))
		}
		if text := cmp.Or(extract.Command(target), strings.Join(items, " ")); text != "" {
			return extract.Cut(text, limits.Command)
		}
	}
	return ""
}

// IsAutopilotAnswer reports whether Copilot answered its own question, because nobody was there to ask.
func IsAutopilotAnswer(answer rawjson.String) bool {
	return bytes.Contains(answer.Head(64), []byte("The user is not available to respond"))
}

func copilotCall(name string, arguments rawjson.Value) *chroniclev1.ToolCall {
	kind := copilotKinds[name]
	switch {
	case strings.HasPrefix(name, "mcp_"):
		return MCP(name, name, arguments)
	case strings.Contains(name, "-"): // built-in tools use underscores
		return MCP(name, name[:strings.LastIndexByte(name, '-')], arguments)
	case name == "apply_patch":
		if arguments.IsObject() {
			arguments = arguments.First("input", "patch")
		}
		return Patch(name, arguments.Body())
	case name == "str_replace_editor" && string(arguments.Get("command").Body()) == "view":
		return OnFiles(name, Read, pathsIn(arguments)...)
	case kind == Read:
		return OnFiles(name, kind, pathsIn(arguments)...)
	case kind == Edit:
		path := extract.Label(arguments.First("path", "filePath", "filename"))
		return Wrote(OnFiles(name, kind, pathsIn(arguments)...), Replacements(path, arguments)...)
	case kind == Shell:
		return &chroniclev1.ToolCall{Name: name, Kind: kind, Command: extract.Command(arguments.Get("command"))}
	}
	return &chroniclev1.ToolCall{Name: name, Kind: kind}
}

func pathsIn(arguments rawjson.Value) []string {
	if path := arguments.First("path", "filePath", "filename"); path != nil {
		return []string{extract.Label(path)}
	}
	var paths []string
	for replacement := range arguments.Get("replacements").Items() {
		if path := extract.Label(replacement.Get("filePath")); len(paths) < limits.TurnItems && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// FinishCopilot is Finish for Copilot's tools, whose commands end their output with the exit code.
func FinishCopilot(call *chroniclev1.ToolCall, outcome chroniclev1.ToolOutcome, output rawjson.String) {
	if call.Kind == Shell {
		var code *int32
		output, _, code = CutTrailer(output)
		call.ExitCode = cmp.Or(call.ExitCode, code)
	}
	Finish(call, outcome, output)
}

// CutTrailer finds the note in angle brackets that Copilot ends a command's output with. If the note
// gives an exit code, body is the output without it.
func CutTrailer(output rawjson.String) (body rawjson.String, trailer []byte, code *int32) {
	const longest = 512
	tail := output.Tail(longest)
	// Some JSON encoders escape angle brackets.
	start := max(bytes.LastIndexByte(tail, '<'), bytes.LastIndex(tail, []byte(`\u003c`)), bytes.LastIndex(tail, []byte(`\u003C`)))
	if start < 0 {
		return output, nil, nil
	}
	if trailer = bytes.TrimRight([]byte(tail[start:].Decode()), "\r\n"); !bytes.HasSuffix(trailer, []byte(">")) {
		return output, nil, nil
	}
	_, digits, _ := bytes.Cut(trailer, []byte("with exit code "))
	if code = extract.ExitCode(bytes.TrimSuffix(digits, []byte(">"))); code == nil {
		return output, trailer, nil
	}
	return output[:len(output)-len(tail[start:])], trailer, code
}
