package filter

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/session/conversation"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// filtered returns a turn of one prompt and some replies, as a filter that keeps so much leaves it.
func filtered(t *testing.T, keep config.Keep, prompt string, replies ...string) *chroniclev1.Turn {
	turn := &chroniclev1.Turn{
		Prompt: prompt, Response: replies[len(replies)-1], Messages: []*chroniclev1.Message{{Role: conversation.Person, Text: prompt}},
		ToolCalls: []*chroniclev1.ToolCall{{Name: "Grep", Target: "func Fire"}},
	}
	for _, reply := range replies {
		turn.Messages = append(turn.Messages, &chroniclev1.Message{Role: conversation.Agent, Text: reply})
	}
	f := newFilter(t)
	f.Keep = keep
	f.Turn(turn)
	return turn
}

func TestMessages(t *testing.T) {
	usual := config.Keep{Prompt: limits.Prompt, Response: limits.Response, Messages: true}
	long := strings.Repeat("a long story ", 4000)

	t.Run("are filtered to their end, and previews are short", func(t *testing.T) {
		turn := filtered(t, usual, long+token()+" the end", long)
		assert.NotContains(t, turn.String(), token())
		assert.True(t, strings.HasSuffix(turn.GetMessages()[0].GetText(), " the end"))
		assert.Equal(t, []string{long[:limits.Prompt], long[:limits.Response]}, []string{turn.GetPrompt(), turn.GetResponse()})
	})
	t.Run("the response is the answer, and not a sign-off after it", func(t *testing.T) {
		assert.Equal(t, long[:500], filtered(t, usual, "why?", "Looking.", long[:500], "Standing by.").GetResponse())
		assert.Equal(t, "Done.", filtered(t, usual, "do it", "Looking.", "Done.").GetResponse())
	})
	t.Run("are no longer than previews that were set short", func(t *testing.T) {
		turn := filtered(t, config.Keep{Prompt: 10, Response: limits.Response, Messages: true}, long, long)
		assert.Equal(t, long[:10], turn.GetMessages()[0].GetText())
		assert.EqualValues(t, len(long), turn.GetMessages()[0].GetLength())
	})
	t.Run("can be turned off", func(t *testing.T) {
		turn := filtered(t, config.Keep{Prompt: limits.Prompt, Response: limits.Response}, "why?", "Looking.", "Because.")
		assert.Empty(t, turn.GetMessages())
		assert.Empty(t, turn.GetToolCalls()[0].GetTarget())
		assert.Equal(t, "Because.", turn.GetResponse())
	})
}
