package tips

import (
	"fmt"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/lessons"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// frequentCorrections finds a person who often has to set the agent right.
func frequentCorrections(h *habits) (found, bool) {
	const fewestCorrections, fewestSessions, leastPercent = 4, 2, 15
	var evidence advice.Evidence
	var followUps, corrections int
	var latest *turn
	for _, t := range h.turns {
		if t.GetIndex() > 0 {
			followUps++
		}
		if t.correction {
			corrections, latest = corrections+1, t
			evidence.Add(t.session)
		}
	}
	if corrections < fewestCorrections || evidence.Len() < fewestSessions || 100*corrections < leastPercent*followUps {
		return found{}, false
	}
	tip := &chroniclev1.Tip{
		Topic: workflow,
		Finding: fmt.Sprintf("%d of your %s corrected the agent (%s), in %s.",
			corrections, prose.Count(followUps, "follow-up prompt"), prose.Percent(corrections, followUps), prose.Count(evidence.Len(), "session")),
	}
	if recurring := lessons.FromCorrections(h.history); len(recurring) > 0 {
		l := recurring[0]
		tip.Title = "Write down what you keep correcting"
		tip.Finding += fmt.Sprintf(" One rule came up in %d of them%s.", l.Sessions.Len(), in(l.Repository))
		tip.Advice = addLine(l)
	} else {
		tip.Title = "Go back instead of correcting"
		tip.Finding += fmt.Sprintf(" The latest was %s.", prose.Quote(latest.GetPrompt()))
		tip.Advice = fmt.Sprintf("When an attempt is wrong, %s and ask again with what was missing. A correction leaves the wrong attempt in the context.", evidence.Agent().Rewind)
	}
	return found{evidence.Cite(tip), float64(corrections)}, true
}
