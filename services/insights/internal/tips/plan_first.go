package tips

import (
	"fmt"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// planFirst finds wide changes that were made without a plan and then had to be corrected.
func planFirst(h *habits) (found, bool) {
	const wideFiles, fewestMissed = 5, 2
	var evidence advice.Evidence
	var wide, planned, missed, widest int
	for _, turns := range h.sessions {
		hasPlan := turns[0].GetIndex() > 0 // it may have been made before the period
		for _, t := range turns {
			hasPlan = hasPlan || strings.EqualFold(t.GetMode(), "plan") || strings.EqualFold(t.session.GetCustomAgent(), "plan")
			if len(t.edited) < wideFiles || t.correction {
				continue
			}
			wide++
			if hasPlan {
				planned++
			} else if t.missed {
				missed, widest = missed+1, max(widest, len(t.edited))
				evidence.Add(t.session)
			}
		}
	}
	if evidence.Len() < fewestMissed || 2*planned >= wide || 3*missed < wide-planned {
		return found{}, false
	}
	return found{evidence.Cite(&chroniclev1.Tip{
		Topic: feature, Title: "Plan wide changes before they are made",
		Finding: fmt.Sprintf("%s edited %d or more files with no plan, and you stopped or corrected %d. The widest had changed %s by then.",
			prose.Count(wide-planned, "turn"), wideFiles, missed, prose.Count(widest, "file")),
		Advice: fmt.Sprintf("For a change that will touch several files, %s, and correct the plan instead of the code.", evidence.Agent().Plan),
	}), 2 * float64(missed)}, true
}
