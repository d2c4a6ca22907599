package answer

import (
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/headline"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

const (
	quoteLength = 240
	// loose is the score below which even the best session is offered as a guess.
	loose = 0.38
)

// Related answers with the best of some findings, and cites them all.
func (d *Draft) Related(findings []*chroniclev1.Finding) {
	best := findings[0]
	session, turn := best.GetSession(), best.GetTurn()
	mark := d.cite(session, turn, best.GetMatches()...)
	if day := d.day(turn.GetTime().AsTime()); best.GetScore() < loose {
		d.say("Possibly related: %s %s worked on %s%s%s.", day, d.who(session), title(session), labelled(" in ", turn.GetRepository()), mark)
	} else {
		d.say("%s %s worked on %s%s%s.", strings.ToUpper(day[:1])+day[1:], d.who(session), title(session), labelled(" in ", turn.GetRepository()), mark)
	}
	for _, quote := range quotes(turn, best.GetMatches()) {
		if (quote.GetText() != session.GetTitle() || len(quote.GetText()) > len(title(session))) && (quote.GetField() != "prompt" || headline.Substantial(quote.GetText())) {
			d.say("  %s: “%s”", quote.GetField(), quote.GetText())
		}
	}
	d.alsoRelated(findings[1:])
}

func apartFrom(session *chroniclev1.Session, findings []*chroniclev1.Finding) []*chroniclev1.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *chroniclev1.Finding) bool {
		return f.GetSession().GetId() == session.GetId() && f.GetSession().GetOwner() == session.GetOwner()
	})
}

func (d *Draft) alsoRelated(findings []*chroniclev1.Finding) {
	var others []string
	for _, f := range findings {
		if d.isFull() {
			break
		}
		if mark := d.cite(f.GetSession(), f.GetTurn(), f.GetMatches()...); mark != "" {
			others = append(others, title(f.GetSession())+mark)
		}
	}
	if len(others) > 0 {
		d.say("Also related: %s.", strings.Join(others, ", "))
	}
}

// quotes returns the start of a turn's prompt and response or, if the keywords lie further in, that
// place; and any other part of the turn that has them.
func quotes(turn *chroniclev1.Turn, matches []*chroniclev1.Match) []*chroniclev1.Quote {
	all := []*chroniclev1.Quote{
		{Field: "prompt", Text: prose.Shorten(turn.GetPrompt(), quoteLength)},
		{Field: "response", Text: prose.Shorten(turn.GetResponse(), quoteLength)},
	}
	for _, match := range matches {
		field := strings.ToLower(strings.TrimPrefix(match.GetField().String(), "MATCH_FIELD_"))
		i := slices.IndexFunc(all, func(q *chroniclev1.Quote) bool { return q.GetField() == field })
		switch {
		case field == "repository" || field == "branch":
		case i < 0:
			all = append(all, &chroniclev1.Quote{Field: field, Text: match.GetSnippet()})
		case !strings.Contains(all[i].GetText(), strings.Trim(match.GetSnippet(), "… ")):
			all[i].Text = match.GetSnippet()
		}
	}
	return slices.DeleteFunc(all, func(q *chroniclev1.Quote) bool { return q.GetText() == "" })
}
