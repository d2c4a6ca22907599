// Package history is what reports are made from: the turns of a period, and the facts
// about them that several reports need.
package history

import (
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// A History is sessions, each once, with those of their turns that are in the period.
type History []*chroniclev1.SessionTurns

// End returns the time of a turn's last event.
func End(turn *chroniclev1.Turn) time.Time {
	start, end := turn.GetTime().AsTime(), turn.GetEndTime().AsTime()
	if end.After(start) {
		return end
	}
	return start
}
