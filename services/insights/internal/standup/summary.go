package standup

import (
	"cmp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/headline"
	"github.com/chronicle/chronicle/internal/refs"
	"github.com/chronicle/chronicle/services/insights/internal/history"
)

// mostAlso is the most lines of other work under one item.
const mostAlso = 3

// summarise names the work, and any other work on the branch that this name leaves out.
func summarise(work *history.Work, item *chroniclev1.StandupItem, pulls []*chroniclev1.Ref) (summary string, also []string) {
	var names []string
	for _, pull := range slices.Backward(pulls) {
		if isOpen(pull) || item.GetStatus() != inProgress {
			names = append(names, pull.GetTitle())
		}
	}
	names = distinct(names)
	// A branch with a pull request is one piece of work. Elsewhere each session may be another.
	if len(names) == 0 || work.OnTrunk() {
		for _, s := range sittings(work) {
			if len(names) == 0 || !s.madePull {
				names = append(names, s.name(item.GetStatus()))
			}
		}
	}
	if names = distinct(names); len(names) == 0 {
		return unnamed(work, item), nil
	}
	return names[0], names[1:min(len(names), 1+mostAlso)]
}

// A sitting is one session's part in a piece of work.
type sitting struct {
	session  *chroniclev1.Session
	turns    []*chroniclev1.Turn
	changes  int
	madePull bool
}

// sittings returns the work's sessions, those that changed most first.
func sittings(work *history.Work) []*sitting {
	var all []*sitting
	bySession := map[*chroniclev1.Session]*sitting{}
	for _, step := range work.Steps {
		s := bySession[step.Session]
		if s == nil {
			s = &sitting{session: step.Session}
			bySession[step.Session], all = s, append(all, s)
		}
		s.turns = append(s.turns, step.Turn)
		for _, call := range step.Turn.GetToolCalls() {
			if history.Changes(call) || history.Did(call, chroniclev1.Action_ACTION_COMMIT) {
				s.changes++
			}
			s.madePull = s.madePull || history.Did(call, chroniclev1.Action_ACTION_OPEN_PULL_REQUEST)
		}
	}
	slices.SortStableFunc(all, func(a, b *sitting) int { return cmp.Or(b.changes-a.changes, len(b.turns)-len(a.turns)) })
	return all
}

func (s *sitting) name(status chroniclev1.WorkStatus) string {
	var subjects, prompts, title []string
	for _, turn := range s.turns {
		for _, ref := range turn.GetRefs() {
			if ref.GetKind() == refs.Commit && ref.GetMade() && !strings.HasPrefix(ref.GetTitle(), "Merge ") {
				subjects = append(subjects, ref.GetTitle())
			}
		}
		prompts = append(prompts, turn.GetPrompt())
	}
	// A title is about how its session began, which may have been days ago or on another branch.
	if s.turns[0].GetIndex() == 0 {
		title = []string{s.session.GetTitle()}
	}
	candidates := slices.Concat(title, prompts, subjects)
	if status == done {
		candidates = slices.Concat(subjects, title, prompts)
	}
	for _, candidate := range candidates {
		if line := headline.Of(candidate); headline.Substantial(line) {
			return line
		}
	}
	return ""
}

// unnamed is the summary of work whose prompts only steered.
func unnamed(work *history.Work, item *chroniclev1.StandupItem) string {
	for _, step := range work.Steps {
		if title := step.Session.GetTitle(); headline.Substantial(title) {
			return headline.Of(title)
		}
	}
	if files := item.GetFiles(); len(files) > 0 {
		return "Changes to " + files[0].GetPath()
	}
	return "Untitled session"
}

func distinct(names []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(names, func(name string) bool {
		name = strings.ToLower(name)
		defer func() { seen[name] = true }()
		return seen[name]
	})
}
