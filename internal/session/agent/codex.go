package agent

import (
	"cmp"
	"path/filepath"
)

// Codex is the id of OpenAI's Codex.
const Codex = "codex"

var codex = Profile{
	ID:      Codex,
	Name:    "Codex",
	Aliases: []string{"codex-cli"},
	Resume:  func(id string) []string { return []string{"codex", "resume", id} },
	Homes: func(m Machine) []string {
		return []string{cmp.Or(m.Getenv("CODEX_HOME"), filepath.Join(m.Home, ".codex"))}
	},
	Hooks: &Hooks{File: "hooks.json", Events: []string{"Stop"}, Format: GroupedHooks},
	Advice: Advice{
		Plan:        "start with `/plan`",
		Mention:     "name the file with `@path`",
		Compact:     "run `/compact`",
		NewSession:  "run `/new`",
		PickModel:   "use `/model`",
		SkillPrefix: "$",
	},
}
