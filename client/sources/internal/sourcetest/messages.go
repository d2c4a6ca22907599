package sourcetest

import (
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Said returns the messages of all turns, each as "user: text" or, with its kind, "agent plan: text".
func (s *Sink) Said() []string {
	var said []string
	for _, t := range s.Turns {
		for _, m := range t.Messages {
			who := strings.TrimPrefix(m.Role.String(), "MESSAGE_ROLE_")
			if m.Kind != chroniclev1.MessageKind_MESSAGE_KIND_UNSPECIFIED {
				who += " " + strings.TrimPrefix(m.Kind.String(), "MESSAGE_KIND_")
			}
			said = append(said, strings.ToLower(who)+": "+m.Text)
		}
	}
	return said
}
