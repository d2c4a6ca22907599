package tips

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/internal/session/headline"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/prompt"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// repeatedPrompt finds a prompt that is typed again and again, and drafts the file that saves it.
func repeatedPrompt(h *habits) (found, bool) {
	const fewestTerms, likeness, fewestSessions = 5, 0.75, 3
	var typed []*turn
	for _, t := range h.turns {
		// A prompt that was cut is a paste, and one with a slash or a skill is saved already.
		whole := int(t.GetPromptLength()) <= utf8.RuneCountInString(t.GetPrompt())+len(redact.Mask)
		if t.task && whole && len(t.GetSkills()) == 0 && !strings.HasPrefix(t.GetPrompt(), "/") && len(t.about()) >= fewestTerms {
			typed = append(typed, t)
		}
	}
	var evidence advice.Evidence
	var repeats []*turn
	for _, group := range prompt.Cluster(typed, (*turn).about, likeness) {
		if len(group) < fewestSessions {
			continue
		}
		var sessions advice.Evidence
		for _, t := range group {
			sessions.Add(t.session)
		}
		if sessions.Len() > evidence.Len() && !isRetry(group) {
			evidence, repeats = sessions, group
		}
	}
	if evidence.Len() < fewestSessions {
		return found{}, false
	}
	text := strings.TrimSpace(repeats[len(repeats)-1].GetPrompt())
	name := prompt.Slug(text)
	draft, invoke := evidence.Agent().SavedPrompt(name, headline.Of(text), text), evidence.Agent().Invoke(name)
	action := fmt.Sprintf("Save this as %s, and type `%s` instead.", draft.GetPath(), invoke)
	if slices.ContainsFunc(repeats, func(t *turn) bool { return strings.TrimSpace(t.GetPrompt()) != text }) {
		action = fmt.Sprintf("Save this as %s without the part that changes, and type `%s` and that part instead.", draft.GetPath(), invoke)
	}
	return found{evidence.Cite(&chroniclev1.Tip{
		Topic: workflow, Title: "Save the prompt that you keep typing", Advice: action, Draft: draft,
		Finding: fmt.Sprintf("You typed much the same prompt in %s: %s.", prose.Count(evidence.Len(), "session"), prose.Quote(text)),
	}), float64(len(repeats))}, true
}

// isRetry reports whether the turns came within one hour, as attempts at one task do.
func isRetry(turns []*turn) bool {
	byTime := func(a, b *turn) int { return a.GetTime().AsTime().Compare(b.GetTime().AsTime()) }
	return slices.MaxFunc(turns, byTime).GetTime().AsTime().Sub(slices.MinFunc(turns, byTime).GetTime().AsTime()) < time.Hour
}
