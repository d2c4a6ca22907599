// Package agent names the coding agents, and knows how to get back into a session of each.
package agent

import (
	"cmp"
	"strings"
)

// The ids of the agents, as in Session.agent.
const (
	CopilotCLI   = "copilot-cli"
	VSCode       = "vscode"
	VisualStudio = "visual-studio"
	CodingAgent  = "coding-agent"
	CodeReview   = "code-review"
	ClaudeCode   = "claude-code"
	Codex        = "codex"
)

type profile struct {
	name    string
	aliases []string
	// resume gives the arguments of the command that resumes a session, if there is one.
	resume func(id string) []string
	// needsFolder is true if that command finds a session only from the folder that it began in.
	needsFolder bool
	hint        string
}

var profiles = map[string]profile{
	CopilotCLI: {
		name:    "Copilot CLI",
		aliases: []string{"cli", "copilot"},
		resume:  func(id string) []string { return []string{"copilot", "--resume=" + id} },
	},
	VSCode: {
		name:    "VS Code",
		aliases: []string{"code", "vs-code"},
		hint:    "open the folder in VS Code and pick the session in the Chat view",
	},
	VisualStudio: {
		name:    "Visual Studio",
		aliases: []string{"vs", "visualstudio"},
		hint:    "open the solution in Visual Studio and pick the thread in Copilot Chat",
	},
	CodingAgent: {
		name:    "Copilot coding agent",
		aliases: []string{"copilot-coding-agent", "cloud", "cloud-agent"},
		resume:  func(id string) []string { return []string{"copilot", "--resume=" + id} },
	},
	CodeReview: {
		name:    "Copilot code review",
		aliases: []string{"copilot-code-review", "review"},
		hint:    "open the pull request and ask Copilot for another review",
	},
	ClaudeCode: {
		name:        "Claude Code",
		aliases:     []string{"claude"},
		resume:      func(id string) []string { return []string{"claude", "--resume", id} },
		needsFolder: true,
	},
	Codex: {
		name:    "Codex",
		aliases: []string{"codex-cli"},
		resume:  func(id string) []string { return []string{"codex", "resume", id} },
	},
}

// Name returns an agent's name for people. An unknown agent goes by its id.
func Name(id string) string {
	return cmp.Or(profiles[id].name, id)
}

// ID returns the id of the agent that a person means by name, such as "VS Code" or "cli".
func ID(name string) string {
	name = strings.Join(strings.Fields(strings.ToLower(name)), "-")
	for id, p := range profiles {
		for _, alias := range p.aliases {
			if name == alias {
				return id
			}
		}
	}
	return name
}

// Resume returns the command that resumes a session or, if its agent has none, a hint at what to do.
// The API allows only session ids that no shell gives a meaning to, so the arguments need no quoting.
func Resume(id, sessionID string) (command []string, hint string) {
	p := profiles[id]
	if p.resume == nil {
		return nil, p.hint
	}
	return p.resume(sessionID), ""
}
