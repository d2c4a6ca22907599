package tips

import (
	"testing"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestPlanFirst(t *testing.T) {
	wide := func(mode, next string) history.History {
		return historytest.Times(2, func(s *session, _ int) {
			s.Prompt("Add gift cards").With(func(turn *chroniclev1.Turn) { turn.Mode = mode })
			s.Prompt("go").Edit("a", "b", "c", "d", "e", "f").Prompt(next)
		})
	}
	fires(t, planFirst, wide("", correction), 2, "6 files", "`/plan`")
	silent(t, planFirst, wide("plan", correction), "there was a plan")
	silent(t, planFirst, wide("", "commit it"), "the changes were accepted")

	inEditor := wide("agent", correction)
	inEditor[0].Session.Agent, inEditor[1].Session.Agent = agent.VSCode, agent.VSCode
	fires(t, planFirst, inEditor, 2, "Plan agent")
}
