// Package tips finds habits worth changing. Each rule is one file, and docs/insights.md has them all.
package tips

import (
	"cmp"
	"fmt"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/lessons"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// A rule looks for one habit.
type rule struct {
	id string
	// find reports false when the evidence is too thin: no tip is better than a generic one.
	find func(*habits) (found, bool)
	// habit names the habit in a team's report, which must not show anyone's own tip.
	habit string
}

// found is a tip and its weight, which is about the number of turns that the habit cost.
type found struct {
	tip    *chroniclev1.Tip
	weight float64
}

const (
	feature   = chroniclev1.TipTopic_TIP_TOPIC_FEATURE
	prompting = chroniclev1.TipTopic_TIP_TOPIC_PROMPTING
	workflow  = chroniclev1.TipTopic_TIP_TOPIC_WORKFLOW
)

// rules has one line for each file of this package that has a rule.
var rules = []rule{
	{"plan-first", planFirst, "Wide changes made without a plan"},
	{"delegate-exploration", delegateExploration, "Long exploration without a subagent"},
	{"file-references", fileReferences, "Leaving the agent to search for files"},
	{"skill-candidate", skillCandidate, "A recurring procedure that could be a skill"},
	{"untested-edits", untestedEdits, "Edits that the agent did not check"},
	{"name-the-file", nameTheFile, "Prompts go better when they name a file"},
	{"quote-the-error", quoteTheError, "Prompts go better when they quote the error"},
	{"state-the-goal", stateTheGoal, "Prompts go better when they say what success is"},
	{"repeated-prompt", repeatedPrompt, "Typing the same prompt again and again"},
	{"frequent-corrections", frequentCorrections, "Having to correct the agent often"},
	{"failing-command", failingCommand, "The agent keeps trying the wrong command"},
	{"reworked-file", reworkedFile, "One file reworked again and again"},
	{"abandoned-sessions", abandonedSessions, "Sessions given up part of the way"},
	{"mixed-tasks", mixedTasks, "Unrelated tasks in one session"},
	{"uncommitted-work", uncommittedWork, "Work left uncommitted"},
}

// Habits returns what each rule is about, by the id of its tip.
func Habits() map[string]string {
	about := map[string]string{}
	for _, r := range rules {
		about[r.id] = r.habit
	}
	return about
}

// Report returns every tip that one person's history supports, best first, without the period.
func Report(h history.History) *chroniclev1.GetTipsResponse {
	observed := observe(advice.Personal(h))
	var all []found
	for _, rule := range rules {
		if f, ok := rule.find(observed); ok {
			f.tip.Id = rule.id
			all = append(all, f)
		}
	}
	report := &chroniclev1.GetTipsResponse{Tips: rank(all), SessionCount: int32(len(observed.history)), TurnCount: int32(len(observed.turns))}
	if len(observed.turns) == 0 {
		report.Note = "There are no sessions in this period."
	} else if len(all) == 0 {
		report.Note = fmt.Sprintf("No habit shows often enough in %s of %s to base a tip on. A longer period may show one.",
			prose.Count(len(observed.turns), "turn"), prose.Count(len(observed.history), "session"))
	}
	return report
}

// rank orders tips by weight, except that the comparisons of prompts tend to find the same turns,
// so all but the strongest of them go last.
func rank(all []found) []*chroniclev1.Tip {
	slices.SortStableFunc(all, func(a, b found) int { return cmp.Compare(b.weight, a.weight) })
	var first, last []*chroniclev1.Tip
	compared := false
	for _, f := range all {
		if f.tip.GetTopic() == prompting && compared {
			last = append(last, f.tip)
			continue
		}
		first, compared = append(first, f.tip), compared || f.tip.GetTopic() == prompting
	}
	return append(first, last...)
}

// addLine is the advice to write a lesson down.
func addLine(l *lessons.Lesson) string {
	return fmt.Sprintf("Run `chronicle improve`, or add this to %s yourself: “%s”", l.Sessions.Agent().Instructions, l.Line)
}

// in returns " in acme/shop", or nothing for work outside any repository.
func in(repository string) string {
	if repository == "" {
		return ""
	}
	return " in " + repository
}
