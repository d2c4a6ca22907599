// Package advice holds what every kind of tip needs: which sessions to look at, how to cite them,
// and how each agent spells the thing to do.
package advice

import (
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/services/insights/internal/history"
)

// mostCited is the most sessions that a tip lists.
const mostCited = 10

// Personal returns the sessions that a person steered, oldest first. Nobody's habits show in a code review.
func Personal(h history.History) history.History {
	h = slices.DeleteFunc(slices.Clone(h), func(s *chroniclev1.SessionTurns) bool {
		return s.GetSession().GetAgent() == agent.CodeReview
	})
	slices.SortStableFunc(h, func(a, b *chroniclev1.SessionTurns) int {
		return a.GetTurns()[0].GetTime().AsTime().Compare(b.GetTurns()[0].GetTime().AsTime())
	})
	return h
}

// Evidence is the sessions that show a habit, each once, the most telling last.
type Evidence struct {
	sessions []*chroniclev1.Session
	seen     map[*chroniclev1.Session]bool
}

// Add cites a session.
func (e *Evidence) Add(session *chroniclev1.Session) {
	if e.seen == nil {
		e.seen = map[*chroniclev1.Session]bool{}
	}
	if !e.seen[session] {
		e.seen[session], e.sessions = true, append(e.sessions, session)
	}
}

// Len returns the number of sessions.
func (e *Evidence) Len() int { return len(e.sessions) }

// IDs returns the ids of the most telling sessions, the most telling first.
func (e *Evidence) IDs() []string {
	var ids []string
	for _, session := range slices.Backward(e.sessions[max(0, len(e.sessions)-mostCited):]) {
		ids = append(ids, session.GetId())
	}
	return ids
}

// Cite fills in a tip's sessions.
func (e *Evidence) Cite(tip *chroniclev1.Tip) *chroniclev1.Tip {
	tip.SessionIds, tip.SessionCount = e.IDs(), int32(e.Len())
	return tip
}

// Agent returns the words of the agent that most of the sessions ran in.
func (e *Evidence) Agent() Agent {
	counts, most := map[string]int{}, ""
	for _, session := range e.sessions {
		if counts[session.GetAgent()]++; counts[session.GetAgent()] >= counts[most] {
			most = session.GetAgent()
		}
	}
	return Agent{agent.AdviceFor(most)}
}
