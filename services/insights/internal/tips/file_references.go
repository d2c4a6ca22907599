package tips

import (
	"fmt"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prompt"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// fileReferences finds small changes for which the agent first had to hunt for the file.
func fileReferences(h *habits) (found, bool) {
	const longHunt, mostFiles, fewestTurns = 6, 2, 4
	var evidence advice.Evidence
	var hunts []int
	var named int
	var example *turn
	for _, t := range h.turns {
		if !t.task || len(t.edited) == 0 || len(t.edited) > mostFiles {
			continue
		}
		before := t.GetToolCalls()[:slices.IndexFunc(t.GetToolCalls(), history.Changes)]
		if prompt.NamesFile(t.Turn) {
			named++
		} else if n := count(before, looksAround); n >= longHunt {
			hunts, example = append(hunts, n), t
			evidence.Add(t.session)
		}
	}
	if len(hunts) < fewestTurns || named >= 2*len(hunts) {
		return found{}, false
	}
	return found{evidence.Cite(&chroniclev1.Tip{
		Topic: feature, Title: "Point the agent at the file",
		Finding: fmt.Sprintf("In %s that named no file, the agent made a median of %d reads and searches to find the one or two that it then edited. %s led to %s.",
			prose.Count(len(hunts), "prompt"), median(hunts), prose.Quote(example.GetPrompt()), prose.Code(example.edited[0])),
		Advice: fmt.Sprintf("When you know where the change goes, %s.", evidence.Agent().Mention),
	}), 0.5 * float64(len(hunts))}, true
}
