package setup

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/chronicle/chronicle/internal/session/agent"
)

// Hooks returns the files that make each agent on a machine run `program hook` when it stops. An agent is
// on the machine if its folder is.
func Hooks(m agent.Machine, program string) []File {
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
	const seconds = 10
	var files []File
	for _, p := range agent.All() {
		if p.Hooks == nil {
			continue
		}
		blank, hook := "{}\n", map[string]any{"hooks": []any{map[string]any{"type": "command", "command": command, "timeout": seconds}}}
		if p.Hooks.Format == agent.ShellHooks {
			blank = "{\n  \"version\": 1\n}\n"
			hook = map[string]any{"type": "command", "bash": command, "powershell": "& " + quote(program, "''") + " hook", "timeoutSec": seconds}
		}
		for _, home := range existingHomes(p, m, false) {
			file := File{Agent: p.ID, Path: filepath.Join(home, p.Hooks.File), Blank: blank}
			for _, event := range p.Hooks.Events {
				file.Entries = append(file.Entries, Entry{Path: []string{"hooks", event}, Value: hook, Ours: ours})
			}
			files = append(files, file)
		}
	}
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
