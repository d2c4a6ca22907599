package answer

import (
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/conversation"
	"github.com/chronicle/chronicle/services/insights/internal/passage"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// passageLength is the most characters that an answer quotes of one place.
const passageLength = 600

// Quote answers with the passage of a session that answers, and cites the other findings after it.
func (d *Draft) Quote(session *chroniclev1.Session, p passage.Passage, findings []*chroniclev1.Finding) {
	mark := d.cite(session, p.Turn)
	quote := &chroniclev1.Quote{Field: "response", Text: prose.Shorten(p.Text, passageLength), MessageIndex: new(int32(p.Message))}
	speaker := "the agent"
	if p.Role == conversation.Person {
		quote.Field, speaker = "prompt", d.who(session)
	}
	d.sources[0].Quotes = []*chroniclev1.Quote{quote}
	if d.Why && !p.Explains {
		d.say("No passage that gives the reason was found. This is the closest.")
	}
	day := d.day(p.Turn.GetTime().AsTime())
	d.say("%s, in %s%s, %s said:", strings.ToUpper(day[:1])+day[1:], title(session), mark, speaker)
	d.say("  “%s”", quote.GetText())
	d.alsoRelated(apartFrom(session, findings))
}

// NoPassage says that the related sessions which follow do not answer the question.
func (d *Draft) NoPassage() { d.say("No passage that answers this was found.") }
