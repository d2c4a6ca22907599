package savings

import (
	"testing"
	"time"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestPaidNudges(t *testing.T) {
	followUps := func(shift time.Duration, text string) history.History {
		return historytest.Times(5, func(s *builder, _ int) {
			s.Wait(shift).Prompt("Port the cart").Prompt(text).Call(1_000, 0, 0, 10).LastCall().Usage.PremiumRequests = new(3.0)
		})
	}
	saves(t, paidNudges, followUps(toMarch, "continue"), 5*3*40_000, exact, "15 premium requests × $0.04")
	silent(t, paidNudges, followUps(0, "continue"), "with credits, the work costs the same in one prompt")
	silent(t, paidNudges, followUps(toMarch, "continue with the wish list"), "the prompts asked for something")
}
