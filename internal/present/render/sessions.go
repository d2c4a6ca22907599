package render

import (
	"cmp"
	"regexp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// A UUID that is random or a hash can be told from the others by its start. One that starts with a time cannot.
var randomID = regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-[45][0-9a-f]{3}-`)

// ShortID returns enough of a session's id to find it by.
func ShortID(id string) string {
	if randomID.MatchString(id) {
		return id[:8]
	}
	return Line(id)
}

// Place says where a session worked: its repository and branch, else its folder.
func Place(session *chroniclev1.Session) string {
	return Line(join(" ", cmp.Or(session.GetRepository(), session.GetCwd()), session.GetBranch()))
}

// Sessions lists sessions.
func (p Printer) Sessions(sessions []*chroniclev1.Session) {
	const longestPlace = 40
	rows := [][]string{{"ID", "LAST ACTIVE", "AGENT", "TURNS", "WHERE", "TITLE"}}
	for _, s := range sessions {
		place := Place(s)
		if cut := limits.Cut(place, longestPlace); p.Width > 0 && cut != place {
			place = cut + "…"
		}
		rows = append(rows, []string{ShortID(s.GetId()), p.When(s.GetEndTime().AsTime()), agent.Name(s.GetAgent()), Number(s.GetTurnCount()), place, s.GetTitle()})
	}
	p.Table(rows)
}
