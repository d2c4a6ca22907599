package lessons

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prompt"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// sameRule is the part of their terms that two wordings of one rule share.
const sameRule = 0.6

// FromCorrections returns the rules that the person gave in several sessions of one repository,
// each in its latest wording. The history must be oldest first.
func FromCorrections(h history.History) []*Lesson {
	type said struct {
		history.Step
		rule string
	}
	byRepository := map[string][]said{}
	for _, session := range h {
		for _, turn := range session.GetTurns() {
			for _, rule := range prompt.Rules(turn.GetPrompt(), turn.GetIndex() > 0 && prompt.Corrects(turn.GetPrompt())) {
				repository := strings.ToLower(turn.GetRepository())
				byRepository[repository] = append(byRepository[repository], said{history.Step{Session: session.GetSession(), Turn: turn}, rule})
			}
		}
	}
	var all []*Lesson
	for _, repository := range slices.Sorted(maps.Keys(byRepository)) {
		for _, group := range prompt.Cluster(byRepository[repository], func(s said) []string { return prompt.Terms(s.rule) }, sameRule) {
			latest := group[len(group)-1]
			lesson := &Lesson{Repository: latest.Turn.GetRepository(), Line: latest.rule, Terms: wanted(latest.rule)}
			for _, s := range group {
				lesson.Sessions.Add(s.Session)
			}
			lesson.Seen = fmt.Sprintf("You said so in %s, last as %s", prose.Count(lesson.Sessions.Len(), "session"), prose.Quote(latest.Turn.GetPrompt()))
			all = append(all, lesson)
		}
	}
	return ranked(all)
}

// wanted returns a rule's terms without what it rejects: instructions that say to use pnpm need not mention npm.
func wanted(rule string) []string {
	for _, contrast := range []string{" not ", " instead of ", " rather than "} {
		if before, _, found := strings.Cut(rule, contrast); found && len(prompt.Terms(before)) > 0 {
			return prompt.Terms(before)
		}
	}
	return prompt.Terms(rule)
}
