package tips

import (
	"fmt"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// uncommittedWork finds branches that were left with edits, by someone who has the agent commit elsewhere.
func uncommittedWork(h *habits) (found, bool) {
	const idle, fewestBranches, mostNamed = 48 * time.Hour, 2, 3
	// The history's last turn stands in for now, so that the same history gives the same tips.
	var latest time.Time
	for _, t := range h.turns {
		if end := history.End(t.Turn); end.After(latest) {
			latest = end
		}
	}
	var evidence advice.Evidence
	var left []string
	committing := 0
	for _, work := range h.history.Work() {
		if work.OnTrunk() {
			continue
		}
		files, last := uncommittedIn(work)
		if len(files) == 0 && last.Turn != nil {
			committing++
		}
		if len(files) == 0 || latest.Sub(history.End(work.Steps[len(work.Steps)-1].Turn)) < idle {
			continue
		}
		// With a pull request, the edits may well have been committed by hand.
		if pulls, _ := work.Refs(); len(pulls) == 0 {
			left = append(left, fmt.Sprintf("%s%s (%s)", work.Branch, in(work.Repository), prose.Count(len(files), "file")))
			evidence.Add(last.Session)
		}
	}
	if len(left) < fewestBranches || committing < len(left) {
		return found{}, false
	}
	return found{evidence.Cite(&chroniclev1.Tip{
		Id: "uncommitted-work", Topic: workflow, Title: "Commit or drop the work that was left behind",
		Finding: fmt.Sprintf("%d branches have had edits for two days or more that no session committed, such as %s.", len(left), strings.Join(left[max(0, len(left)-mostNamed):], ", ")),
		Advice:  "Look at each with `git status`, or pick its session up again with `chronicle resume`.",
	}), float64(len(left))}, true
}

// uncommittedIn returns the files edited since the last commit, and the last step that edited any.
func uncommittedIn(work *history.Work) (files map[string]bool, last history.Step) {
	files = map[string]bool{}
	for _, step := range work.Steps {
		for _, call := range step.Turn.GetToolCalls() {
			for _, file := range history.Edits(call) {
				files[file], last = true, step
			}
			if history.Commits(call) || history.Did(call, chroniclev1.Action_ACTION_PUSH) {
				clear(files)
			}
		}
	}
	return files, last
}
