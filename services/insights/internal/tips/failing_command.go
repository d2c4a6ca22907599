package tips

import (
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/lessons"
)

// failingCommand finds a command that keeps failing in the same way, and what worked in its place.
func failingCommand(h *habits) (found, bool) {
	const fewestSessions = 3
	all := lessons.FromCommands(h.history)
	if len(all) == 0 || all[0].Sessions.Len() < fewestSessions {
		return found{}, false
	}
	l := all[0]
	return found{l.Sessions.Cite(&chroniclev1.Tip{
		Topic: workflow, Title: "Tell the agent the command that works" + in(l.Repository), Finding: l.Seen + ".",
		Advice: addLine(l),
	}), 1.5 * float64(l.Sessions.Len())}, true
}
