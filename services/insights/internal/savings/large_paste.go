package savings

import (
	"fmt"

	"github.com/dustin/go-humanize"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/headline"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// largePaste finds prompts with a log or a file pasted into them.
func largePaste(l *ledger) (*chroniclev1.Tip, bool) {
	const leastCharacters, keptCharacters = 10_000, 2_000
	var r replay
	var largest *turn
	for _, s := range l.sessions {
		for _, t := range s.turns {
			if t.GetPromptLength() < leastCharacters || !r.dropFromPrompt(s, t, int64(t.GetPromptLength()-keptCharacters)/bytesPerToken) {
				continue
			}
			if largest == nil || t.GetPromptLength() > largest.GetPromptLength() {
				largest = t
			}
		}
	}
	if r.cases == 0 {
		return nil, false
	}
	return r.finish(&chroniclev1.Tip{
		Title: "Paste the error, not the whole log",
		Finding: fmt.Sprintf("%s had 10,000 characters or more, which every later call paid for again. The largest had %s: %s.",
			prose.Count(r.cases, "prompt"), humanize.Comma(int64(largest.GetPromptLength())), prose.Quote(headline.Of(largest.GetPrompt()))),
		Advice: "Save long text to a file and give its path with the few lines that matter, so that the agent searches it instead of carrying it.",
	}, r.perToken("past each prompt's first 2,000 characters")), true
}
