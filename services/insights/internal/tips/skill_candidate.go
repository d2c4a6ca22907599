package tips

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/internal/session/headline"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prompt"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// skillCandidate finds a procedure that the agent works out anew in session after session.
func skillCandidate(h *habits) (found, bool) {
	const fewestSteps, mostSteps, fewestSessions = 3, 8, 3
	type procedure struct {
		latest   *turn
		steps    []string
		evidence advice.Evidence
	}
	procedures := map[string]*procedure{}
	best := &procedure{}
	for _, t := range h.turns {
		if len(t.GetSkills()) > 0 || count(t.GetToolCalls(), func(call *chroniclev1.ToolCall) bool { return call.GetCommand() != "" }) < fewestSteps {
			continue
		}
		names, steps := procedureOf(t, mostSteps)
		if len(names) < fewestSteps || len(names) > mostSteps {
			continue
		}
		key := strings.ToLower(t.GetRepository()) + "\n" + strings.Join(names, "\n")
		p := cmp.Or(procedures[key], &procedure{})
		procedures[key], p.latest, p.steps = p, t, steps
		if p.evidence.Add(t.session); p.evidence.Len() > best.evidence.Len() {
			best = p
		}
	}
	if best.evidence.Len() < fewestSessions {
		return found{}, false
	}
	var text strings.Builder
	var quoted []string
	for i, step := range best.steps {
		fmt.Fprintf(&text, "\n%d. Run `%s`.", i+1, step)
		quoted = append(quoted, prose.Code(step))
	}
	task := headline.Of(best.latest.GetPrompt())
	draft := best.evidence.Agent().Skill(prompt.Slug(task), "Use for tasks such as: "+task, "Adapt the arguments to the task."+text.String())
	return found{best.evidence.Cite(&chroniclev1.Tip{
		Topic: feature, Title: "Write a recurring procedure down as a skill", Draft: draft,
		Finding: fmt.Sprintf("In %s%s the agent worked out the same steps, with no skill to tell it: %s.",
			prose.Count(best.evidence.Len(), "session"), in(best.latest.GetRepository()), strings.Join(quoted, ", then ")),
		Advice: fmt.Sprintf("Save this as %s, and the agent will load it when the task comes up.", draft.GetPath()),
	}), float64(best.evidence.Len())}, true
}

// procedureOf returns the commands that worked in a turn, by name and in full, without the checks
// and version control that are part of any task. It stops once it has more than most.
func procedureOf(t *turn, most int) (names, steps []string) {
	for _, call := range t.GetToolCalls() {
		if !history.Succeeded(call) || len(call.GetActions()) > 0 || strings.ContainsAny(call.GetCommand(), "\n`") || len(names) > most {
			continue
		}
		if c, ok := shell.Main(call.GetCommand()); ok && c.Program != "git" && c.Program != "gh" && !slices.Contains(names, c.Name()) {
			names, steps = append(names, c.Name()), append(steps, call.GetCommand())
		}
	}
	return names, steps
}
