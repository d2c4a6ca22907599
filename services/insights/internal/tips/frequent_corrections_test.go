package tips

import (
	"testing"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestFrequentCorrections(t *testing.T) {
	corrected := func(text string, others int) history.History {
		return historytest.Times(4, func(s *session, _ int) {
			s.Prompt("Add a date picker").Prompt(text)
			for range others {
				s.Prompt("go on")
			}
		})
	}
	fires(t, frequentCorrections, corrected("No, use pnpm not npm", 1), 4, "4 of your 8 follow-up prompts", "“Use pnpm not npm.”")
	fires(t, frequentCorrections, corrected("no, undo that", 1), 4, "`/rewind`")
	silent(t, frequentCorrections, corrected("no, undo that", 6), "one in seven is not frequent")
	silent(t, frequentCorrections, corrected("No, thanks", 1), "an offer was declined")
}
