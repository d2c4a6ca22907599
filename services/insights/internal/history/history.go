// Package history is what reports are made from: one person's turns in a period, and the facts
// about them that several reports need.
package history

import (
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// A History is sessions, each once, with those of their turns that are in the period.
type History []*chroniclev1.SessionTurns

// Append adds a page of ListTurns, whose first session may go on from the page before. It drops
// what no report reads, above all the agent's prose, which is most of a turn's size.
func (h History) Append(page []*chroniclev1.SessionTurns) History {
	for _, session := range page {
		for _, turn := range session.GetTurns() {
			turn.Response, turn.Checkpoints, turn.Files, turn.Usage = "", nil, nil, nil
		}
		if last := len(h) - 1; last >= 0 && h[last].GetSession().GetId() == session.GetSession().GetId() {
			h[last].Turns = append(h[last].Turns, session.GetTurns()...)
		} else if len(session.GetTurns()) > 0 {
			h = append(h, session)
		}
	}
	return h
}

// TurnCount returns the number of turns.
func (h History) TurnCount() int {
	n := 0
	for _, session := range h {
		n += len(session.GetTurns())
	}
	return n
}

// End returns the time of a turn's last event.
func End(turn *chroniclev1.Turn) time.Time {
	start, end := turn.GetTime().AsTime(), turn.GetEndTime().AsTime()
	if end.After(start) {
		return end
	}
	return start
}
