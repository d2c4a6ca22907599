package savings

import (
	"testing"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestRetryLoop(t *testing.T) {
	tries := func(errorLines ...string) history.History {
		s := historytest.New("a").Prompt("Deploy").Call(100_000, 0, 0, 0)
		for _, line := range errorLines {
			s.Edit("a.tf").Fail("terraform plan", line)
		}
		return historytest.Of(s)
	}
	// Four of the ten tool calls came after the third failure.
	saves(t, retryLoop, tries("locked", "locked", "locked", "locked", "locked"), 100_000*3*4/10, proxy, "`terraform plan` failed 5 times")
	silent(t, retryLoop, tries("a", "b", "c", "d", "e", "f"), "each error was a new one")
}
