package tips

import (
	"testing"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestReworkedFile(t *testing.T) {
	edits := func(next string) history.History {
		return historytest.Times(3, func(s *session, _ int) { s.Prompt("Adjust tax").Edit("tax.go").Prompt(next).Edit("tax.go") })
	}
	fires(t, reworkedFile, edits(correction), 3, "`tax.go` in acme/shop was edited in 6 turns", "corrected 3")
	silent(t, reworkedFile, edits("Now add VAT"), "it was edited often, but never redone")
}
