package tips

import (
	"fmt"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prompt"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// untestedEdits finds sessions that left code edited and unchecked, in a repository that has a check.
func untestedEdits(h *habits) (found, bool) {
	const fewestSessions = 3
	type repository struct {
		name      string
		lastCheck *chroniclev1.ToolCall
		editing   int
		unchecked advice.Evidence
	}
	repositories := map[string]*repository{}
	var order []*repository
	for _, turns := range h.sessions {
		last := turns[len(turns)-1]
		r := repositories[strings.ToLower(last.GetRepository())]
		if r == nil {
			r = &repository{name: last.GetRepository()}
			repositories[strings.ToLower(r.name)], order = r, append(order, r)
		}
		edited, unchecked := false, false
		for _, t := range turns {
			for _, call := range t.GetToolCalls() {
				if slices.ContainsFunc(history.Edits(call), prompt.IsCode) {
					edited, unchecked = true, true
				} else if history.Did(call, chroniclev1.Action_ACTION_CHECK) {
					if unchecked = false; history.Succeeded(call) {
						r.lastCheck = call
					}
				}
			}
		}
		if edited {
			r.editing++
		}
		if unchecked && last.GetOutcome() != chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED {
			r.unchecked.Add(last.session)
		}
	}
	worst := &repository{}
	for _, r := range order {
		if r.name != "" && r.lastCheck != nil && 5*r.unchecked.Len() >= 2*r.editing && r.unchecked.Len() > worst.unchecked.Len() {
			worst = r
		}
	}
	if worst.unchecked.Len() < fewestSessions {
		return found{}, false
	}
	check, _ := shell.Main(worst.lastCheck.GetCommand())
	return found{worst.unchecked.Cite(&chroniclev1.Tip{
		Topic: feature, Title: "Have the agent check its own edits",
		Finding: fmt.Sprintf("%d of the %s that edited code in %s ran no test, build or linter after the last edit.",
			worst.unchecked.Len(), prose.Count(worst.editing, "session"), worst.name),
		Advice: fmt.Sprintf("Add to %s: “After editing code, run %s and fix what fails.”", worst.unchecked.Agent().Instructions, prose.Code(check.Name())),
	}), float64(worst.unchecked.Len())}, true
}
