package tips

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestRepeatedPrompt(t *testing.T) {
	const review = "Review the diff for missing error handling, then draft notes for release "
	typed := func(n int, text string) history.History {
		return historytest.Times(n, func(s *session, i int) { s.Prompt(fmt.Sprint(text, i)) })
	}
	draft := fires(t, repeatedPrompt, typed(3, review), 3, "`/review-diff`").GetDraft()
	assert.Equal(t, ".github/skills/review-diff/SKILL.md", draft.GetPath())
	assert.True(t, strings.HasSuffix(draft.GetContent(), "\n---\n"+review+"2\n"), draft.GetContent())

	inEditor := typed(3, review)
	for _, s := range inEditor {
		s.Session.Agent = agent.VSCode
	}
	assert.Equal(t, ".github/prompts/review-diff.prompt.md", fires(t, repeatedPrompt, inEditor, 3).GetDraft().GetPath())

	silent(t, repeatedPrompt, typed(2, review), "twice is no habit")
	silent(t, repeatedPrompt, typed(5, "run the linter "), "it is quicker to type than to save")
	silent(t, repeatedPrompt, typed(5, "/"+review), "it is saved already")
	silent(t, repeatedPrompt, historytest.Of(historytest.New("a").Prompt(review), historytest.New("b").Prompt(review), historytest.New("c").Prompt(review)), "they are retries")
}
