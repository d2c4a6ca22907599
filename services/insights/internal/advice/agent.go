package advice

import (
	"fmt"
	"strconv"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// An Agent is how to do things in one product.
type Agent struct{ agent.Advice }

// Invoke returns what to type to use a saved prompt.
func (a Agent) Invoke(name string) string { return a.SkillPrefix + name }

// SavedPrompt returns the file that saves a prompt under a name.
func (a Agent) SavedPrompt(name, description, text string) *chroniclev1.Draft {
	if a.Prompts == "" {
		return a.Skill(name, description, text)
	}
	return &chroniclev1.Draft{
		Path:    a.Prompts + "/" + name + ".prompt.md",
		Content: fmt.Sprintf("---\ndescription: %s\n---\n%s\n", strconv.Quote(description), text),
	}
}

// Skill returns the file of a skill. The name must be lower-case words joined by dashes.
func (a Agent) Skill(name, description, text string) *chroniclev1.Draft {
	return &chroniclev1.Draft{
		Path:    a.Skills + "/" + name + "/SKILL.md",
		Content: fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n%s\n", name, strconv.Quote(description), text),
	}
}
