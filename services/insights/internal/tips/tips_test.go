package tips

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

type session = historytest.Session

const (
	aborted    = chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED
	correction = "No, that's wrong"
)

// fires checks that a rule finds a tip that cites so many sessions and has the phrases in its text.
func fires(t *testing.T, r func(*habits) (found, bool), h history.History, sessions int, phrases ...string) *chroniclev1.Tip {
	t.Helper()
	f, ok := r(observe(h))
	require.True(t, ok, "the rule did not fire")
	assert.EqualValues(t, sessions, f.tip.GetSessionCount())
	assert.Positive(t, f.weight)
	for _, phrase := range phrases {
		assert.Contains(t, f.tip.GetFinding()+" "+f.tip.GetAdvice(), phrase)
	}
	return f.tip
}

func silent(t *testing.T, r func(*habits) (found, bool), h history.History, why string) {
	t.Helper()
	f, ok := r(observe(h))
	assert.False(t, ok, "%s, but got %v", why, f.tip)
}

// split is ten sessions with one prompt that went well, and ten with another of which some were corrected.
func split(good, bad string, corrected int) history.History {
	return historytest.Times(20, func(s *session, i int) {
		if i < 10 {
			s.Prompt(good).Edit("a.go")
		} else if s.Prompt(bad).Edit("a.go"); i-10 < corrected {
			s.Prompt(correction)
		}
	})
}

func TestThinEvidenceSaysSo(t *testing.T) {
	assert.Equal(t, "There are no sessions in this period.", Report(nil).GetNote())
	report := Report(historytest.Times(3, func(s *session, _ int) {
		s.Prompt("Add paging to a.go").Edit("a.go").Run("go test").Commit("Add paging")
	}))
	assert.Empty(t, report.GetTips())
	assert.Contains(t, report.GetNote(), "3 turns of 3 sessions")
}

func TestOnlyTheStrongestComparisonRanksByWeight(t *testing.T) {
	var ids []string
	for _, tip := range Report(split("Change a.go until it passes", "tidy", 8)).GetTips() {
		ids = append(ids, tip.GetId())
	}
	assert.Equal(t, []string{"name-the-file", "frequent-corrections", "reworked-file", "state-the-goal"}, ids)
}

func TestCodeReviewsAreLeftOut(t *testing.T) {
	h := split("Change a.go", "tidy", 8)
	for _, s := range h {
		s.Session.Agent = agent.CodeReview
	}
	assert.Empty(t, Report(h).GetTips())
}

func TestFisher(t *testing.T) {
	// The lady tasting tea: all four cups right is 1 in C(8,4), and three or more is 17 in 70.
	assert.InDelta(t, 1.0/70, fisher(group{4, 0}, group{4, 4}), 1e-9)
	assert.InDelta(t, 17.0/70, fisher(group{4, 1}, group{4, 3}), 1e-9)
}
