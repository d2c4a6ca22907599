package prompt

import (
	"github.com/chronicle/chronicle/internal/session/headline"
)

var onward = []string{"continue", "go on", "go ahead", "keep going", "carry on", "proceed", "next", "yes", "ok", "do it", "commit", "push", "run the test", "finish"}

// Nudges reports whether a prompt only tells the agent to go on with what it was doing.
func Nudges(text string) bool {
	return !headline.Substantial(text) && !Corrects(text) && hasPhrase(fold(text), onward)
}
