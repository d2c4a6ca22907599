package merge

import (
	"cmp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/headline"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// titles collects from a session's turns the lines that could name it. Each is the first of its kind.
type titles struct {
	plan, request, substantial, first string
}

func (t *titles) add(turn *chroniclev1.Turn) {
	prompt := turn.GetPrompt()
	if t.first == "" {
		t.first = headline.Of(prompt)
	}
	if turn.GetChronicleOnly() || t.request != "" {
		return
	}
	t.plan, t.request = headline.OfPlan(prompt), headline.Request(prompt)
	if t.substantial == "" && headline.Substantial(prompt) {
		t.substantial = headline.Of(prompt)
	}
}

// choose returns the title of a session, whose own is the agent's and whose references are all there.
func (t *titles) choose(session *chroniclev1.Session) string {
	// Some agents title a session with the start of its first prompt, whatever that says.
	if own := session.GetTitle(); own != "" && (own != t.first || headline.Request(own) != "") && headline.Substantial(own) {
		return own
	}
	var pull string
	for _, ref := range session.GetRefs() {
		if ref.GetKind() == refs.PullRequest && ref.GetMade() && headline.Names(ref.GetTitle()) {
			pull = cmp.Or(pull, ref.GetTitle())
		}
	}
	// A pull request's title comes late, as it would give all the sessions of a branch the same one.
	return cmp.Or(t.plan, headline.OfCommits(session.GetRefs()), t.request, pull, headline.OfBranch(session.GetBranch()), t.substantial, session.GetTitle(), t.first)
}
