package tips

import (
	"fmt"
	"testing"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestUncommittedWork(t *testing.T) {
	// Each session is a day after the one before, on a branch of its own.
	branches := func(committed ...bool) history.History {
		return historytest.Times(len(committed), func(s *session, i int) {
			if s.On("acme/shop", fmt.Sprint("b", i)).Prompt("Work").Edit("a.go", "b.go"); committed[i] {
				s.Commit("x")
			}
		})
	}
	fires(t, uncommittedWork, branches(false, false, true, true), 2, "b0 in acme/shop (2 files), b1")
	silent(t, uncommittedWork, branches(true, false, false, true), "one of them is only a day old")
	silent(t, uncommittedWork, branches(false, false, false, false), "this person commits by hand")
}
