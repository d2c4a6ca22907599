package render

import (
	"fmt"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// Tokens returns a count of tokens to about three figures: 950, 12.4k, 1.2M.
func Tokens(n int64) string {
	switch {
	case n >= 999_950:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1000:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}

// Usage returns the figures that were recorded, or "" if none was.
func Usage(u *chroniclev1.Usage) string {
	var parts []string
	if u.GetInputTokens() > 0 {
		parts = append(parts, Tokens(u.GetInputTokens())+" tokens in")
	}
	if u.GetOutputTokens() > 0 {
		parts = append(parts, outputTokens(u)+" tokens out")
	}
	if u.GetNanoAiu() > 0 {
		parts = append(parts, fmt.Sprintf("%.1f AI credits", float64(u.GetNanoAiu())/1e9))
	}
	if u.GetPremiumRequests() > 0 {
		parts = append(parts, "premium requests: "+strings.TrimSuffix(fmt.Sprintf("%.2f", u.GetPremiumRequests()), ".00"))
	}
	return Join(parts...)
}

// outputTokens returns a usage's output, with a + if that is a lower bound.
func outputTokens(u *chroniclev1.Usage) string {
	text := ifAny(u.GetOutputTokens(), Tokens)
	if text != "" && u.GetOutputUnderstated() {
		text += "+"
	}
	return text
}

// Paths returns the paths of the files that were edited, or of those that were only read.
func Paths(files []*chroniclev1.File, edited bool) (paths []string) {
	for _, file := range files {
		if file.GetEdited() == edited {
			paths = append(paths, file.GetPath())
		}
	}
	return paths
}

// Ref describes a reference, as seen from a repository: "PR #482 (merged) Round refunds".
func Ref(ref *chroniclev1.Ref, repository string) string {
	var state string
	if ref.GetState() != chroniclev1.PullRequestState_PULL_REQUEST_STATE_UNSPECIFIED {
		state = "(" + strings.ToLower(strings.TrimPrefix(ref.GetState().String(), "PULL_REQUEST_STATE_")) + ")"
	}
	return join(" ", refs.Name(ref, repository), state, ref.GetTitle())
}

// Outcome says how a turn ended, if that was not in the usual way.
func Outcome(turn *chroniclev1.Turn) string {
	switch turn.GetOutcome() {
	case chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED:
		return "stopped"
	case chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED:
		return join(": ", "failed", turn.GetError())
	default:
		return ""
	}
}

// CutNote says how much of a text was not kept, if any.
func CutNote(text string, length int32) string {
	// Masking a secret also shortens a text, but by less than this.
	const margin = 100
	if lost := int(length) - len([]rune(text)); lost > margin {
		return "[about " + Number(lost) + " more characters were not kept]"
	}
	return ""
}
