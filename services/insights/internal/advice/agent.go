package advice

import (
	"cmp"
	"fmt"
	"strconv"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// An Agent is how to do things in one product. Each phrase is an order that can follow a comma.
type Agent struct {
	Plan, Delegate, Mention, Compact, NewSession, Rewind, PickModel, DisableTools string
	// Instructions is the file that the agent reads at the start of every session.
	Instructions string
	// promptFiles is true if saved prompts are prompt files, and not skills.
	promptFiles bool
	skills      string
	// skillMark is typed before a skill's name, if that is not a slash.
	skillMark string
}

var anyAgent = Agent{
	Plan: "ask for a plan and approve it", Delegate: "ask for a subagent to do the reading", Mention: "name the file by its path",
	Compact: "compact the conversation", NewSession: "start a new session", Rewind: "go back to before the mistake",
	PickModel: "pick the model", DisableTools: "turn off the MCP servers that you do not need", Instructions: "AGENTS.md", skills: ".agents/skills",
}

var agents = map[string]Agent{
	agent.CopilotCLI: {
		Plan: "start with `/plan`", Delegate: "say “use the explore agent to find …”", Mention: "name the file with `@path`",
		Compact: "run `/compact`", NewSession: "run `/new`", Rewind: "run `/rewind`",
		PickModel: "use `/model`", DisableTools: "turn off the servers that you do not need with `/mcp`",
		Instructions: ".github/copilot-instructions.md", skills: ".github/skills",
	},
	agent.VSCode: {
		Plan: "pick the Plan agent in the Chat view", Delegate: "say “use a subagent to find …”", Mention: "attach the file with `#file`",
		Compact: "run `/compact`", NewSession: "start a new chat", Rewind: "restore the checkpoint before the mistake",
		PickModel: "use the model picker", DisableTools: "untick the servers that you do not need under Configure Tools",
		Instructions: ".github/copilot-instructions.md", skills: ".github/skills", promptFiles: true,
	},
	agent.ClaudeCode: {
		Plan: "switch to plan mode with Shift+Tab", Delegate: "say “use a subagent to find …”", Mention: "name the file with `@path`",
		Compact: "run `/compact`", NewSession: "run `/clear`", Rewind: "run `/rewind`",
		PickModel: "use `/model`", DisableTools: "turn off the servers that you do not need with `/mcp`",
		Instructions: "CLAUDE.md", skills: ".claude/skills",
	},
	agent.Codex: {
		Plan: "start with `/plan`", Delegate: anyAgent.Delegate, Mention: "name the file with `@path`",
		Compact: "run `/compact`", NewSession: "run `/new`", Rewind: anyAgent.Rewind,
		PickModel: "use `/model`", DisableTools: anyAgent.DisableTools,
		Instructions: "AGENTS.md", skills: ".agents/skills", skillMark: "$",
	},
}

// Invoke returns what to type to use a saved prompt.
func (a Agent) Invoke(name string) string { return cmp.Or(a.skillMark, "/") + name }

// SavedPrompt returns the file that saves a prompt under a name.
func (a Agent) SavedPrompt(name, description, text string) *chroniclev1.Draft {
	if !a.promptFiles {
		return a.Skill(name, description, text)
	}
	return &chroniclev1.Draft{
		Path:    ".github/prompts/" + name + ".prompt.md",
		Content: fmt.Sprintf("---\ndescription: %s\n---\n%s\n", strconv.Quote(description), text),
	}
}

// Skill returns the file of a skill. The name must be lower-case words joined by dashes.
func (a Agent) Skill(name, description, text string) *chroniclev1.Draft {
	return &chroniclev1.Draft{
		Path:    a.skills + "/" + name + "/SKILL.md",
		Content: fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n%s\n", name, strconv.Quote(description), text),
	}
}
