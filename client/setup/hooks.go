package setup

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/claudecode"
	"github.com/chronicle/chronicle/client/sources/codex"
	"github.com/chronicle/chronicle/client/sources/copilotcli"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// Hooks returns the files that make each agent on a machine run `program hook` when it stops. An agent is
// on the machine if its folder is.
func Hooks(m sources.Machine, program string) []File {
	// Every shell that runs these hooks on Windows takes forward slashes.
	if m.OS == "windows" {
		program = strings.ReplaceAll(program, `\`, "/")
	}
	command := quote(program, `'\''`) + " hook"
	ours := func(item []byte) bool {
		commands := gjson.GetManyBytes(item, "bash", "hooks.0.command")
		runs := commands[0].String() + commands[1].String()
		return gjson.GetBytes(item, "hooks.#").Int() <= 1 && (runs == command || ourCommand.MatchString(runs))
	}
	on := func(value any, events ...string) (entries []Entry) {
		for _, event := range events {
			entries = append(entries, Entry{Path: []string{"hooks", event}, Value: value, Ours: ours})
		}
		return entries
	}
	const seconds = 10
	copilot := map[string]any{"type": "command", "bash": command, "powershell": "& " + quote(program, "''") + " hook", "timeoutSec": seconds}
	claude := map[string]any{"hooks": []any{map[string]any{"type": "command", "command": command, "timeout": seconds}}}

	var files []File
	add := func(id, home, name, blank string, entries []Entry) {
		if info, err := os.Stat(home); err == nil && info.IsDir() {
			files = append(files, File{Agent: id, Path: filepath.Join(home, name), Blank: blank, Entries: entries})
		}
	}
	if homes := copilotcli.InHomes(m, ""); len(homes) > 0 {
		add(agent.CopilotCLI, homes[0], "hooks/chronicle.json", "{\n  \"version\": 1\n}\n", on(copilot, "agentStop", "sessionEnd"))
	}
	add(agent.ClaudeCode, claudecode.Home(m), "settings.json", "{}\n", on(claude, "Stop", "SessionEnd"))
	add(agent.Codex, codex.Home(m), "hooks.json", "{}\n", on(claude, "Stop"))
	return files
}

// ourCommand matches a hook that was installed when the program was somewhere else.
var ourCommand = regexp.MustCompile(`^(?:'(?:.*/)?chronicle(?:\.exe)?'|(?:\S*/)?chronicle(?:\.exe)?) hook$`)

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

// quote makes a path one word for a shell that spells a quote inside quotes in the given way.
func quote(path, escapedQuote string) string {
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", escapedQuote) + "'"
}
