package tips

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/prompt"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// reworkedFile finds a file whose edits keep having to be redone. One that is merely edited often is just the work.
func reworkedFile(h *habits) (found, bool) {
	const fewestTurns, fewestMissed, fewestSessions = 6, 3, 2
	type file struct{ repository, path string }
	type record struct {
		file
		turns, missed int
		evidence      advice.Evidence
	}
	records := map[file]*record{}
	worst := &record{}
	for _, t := range h.turns {
		for _, path := range t.edited {
			key := file{strings.ToLower(t.GetRepository()), path}
			if !prompt.IsCode(path) {
				continue
			}
			if records[key] == nil {
				records[key] = &record{file: file{t.GetRepository(), path}}
			}
			r := records[key]
			if r.turns++; t.missed {
				r.missed++
				r.evidence.Add(t.session)
			}
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(records), func(a, b file) int {
		return cmp.Or(cmp.Compare(a.repository, b.repository), cmp.Compare(a.path, b.path))
	}) {
		if r := records[key]; r.turns >= fewestTurns && 3*r.missed >= r.turns && r.evidence.Len() >= fewestSessions && r.missed > worst.missed {
			worst = r
		}
	}
	if worst.missed < fewestMissed {
		return found{}, false
	}
	return found{worst.evidence.Cite(&chroniclev1.Tip{
		Topic: workflow, Title: "Pin down the file that keeps being redone",
		Finding: fmt.Sprintf("%s%s was edited in %s, and you stopped or corrected %d of them.", prose.Code(worst.path), in(worst.repository), prose.Count(worst.turns, "turn"), worst.missed),
		Advice:  fmt.Sprintf("Before its next change, ask for tests that state what %s must do, and review those first.", prose.Code(worst.path)),
	}), float64(worst.missed)}, true
}
