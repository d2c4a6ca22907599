package savings

import (
	"testing"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestCostlyModel(t *testing.T) {
	chores := func(model string, files ...string) history.History {
		return historytest.Times(3, func(s *builder, _ int) {
			s.Using(model).Prompt("Bump the version").Edit(files...).Call(20_000, 0, 0, 1_000)
		})
	}
	// Opus costs 5 for input and 25 for output.
	saves(t, costlyModel, chores("claude-opus-4-6", "a"), 3*(20_000*(5-3)+1_000*(25-15)), estimate, "choose claude-sonnet-4.6")
	silent(t, costlyModel, chores("claude-opus-4.6", "a", "b"), "the work was not routine")
	silent(t, costlyModel, chores("claude-sonnet-4.6", "a"), "the model is not costly")

	requests := historytest.Times(3, func(s *builder, _ int) {
		s.Wait(toMarch).Using("claude-opus-4.6").Prompt("Bump the version").Call(1, 0, 0, 1).LastCall().Usage.PremiumRequests = new(3.0)
	})
	saves(t, costlyModel, requests, 3*(3-1)*40_000, exact)
}
