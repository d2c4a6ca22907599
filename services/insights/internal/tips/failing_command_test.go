package tips

import (
	"testing"

	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestFailingCommand(t *testing.T) {
	wrong := func(s *session, _ int) {
		s.Prompt("Check it").Fail("npm test", `Missing script: "test"`).Run("pnpm vitest run")
	}
	fires(t, failingCommand, historytest.Times(3, wrong), 3, "`npm test` failed in 3 sessions", "Run `pnpm vitest run`, not `npm test`.")
	silent(t, failingCommand, historytest.Times(2, wrong), "twice is not enough")
	silent(t, failingCommand, historytest.Times(5, func(s *session, _ int) { s.Prompt("Fix it").Fail("go test", "FAIL").Edit("a.go").Run("go test") }), "tests fail until the code is right")
}
