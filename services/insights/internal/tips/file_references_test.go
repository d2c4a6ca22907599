package tips

import (
	"fmt"
	"testing"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestFileReferences(t *testing.T) {
	hunts := func(text string, reads int) history.History {
		return historytest.Times(4, func(s *session, _ int) {
			s.Prompt(text)
			for i := range reads {
				s.Read(fmt.Sprint(i), 100)
			}
			s.Edit("cart/badge.ts").Read("after the edit", 100)
		})
	}
	fires(t, fileReferences, hunts("Cap the badge", 6), 4, "median of 6", "`cart/badge.ts`", "`@path`")
	silent(t, fileReferences, hunts("Cap the badge", 5), "the file was found quickly")
	silent(t, fileReferences, hunts("Cap the count in badge.ts", 6), "the file was named")
}
