package render

import (
	"cmp"
	"fmt"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// listed is how many files or commands are named before the rest are counted.
const listed = 8

// A fact is a labelled line about a session or a turn. Its value is not yet safe to print.
type fact struct{ label, value string }

func (p Printer) sessionFacts(s *chroniclev1.Session) []fact {
	facts := []fact{
		{"Session", s.GetId()},
		{"Agent", Join(join(" ", agent.Name(s.GetAgent()), s.GetAgentVersion()), s.GetCustomAgent(), strings.Join(s.GetModels(), ", "))},
		{"Where", Join(join(" ", s.GetRepository(), s.GetBranch()), s.GetCwd())},
		{"When", Join(p.When(s.GetStartTime().AsTime())+" to "+p.When(s.GetEndTime().AsTime()), Count(s.GetTurnCount(), "turn"))},
		{"Usage", Usage(s.GetUsage())},
		{"Edited", Some(Paths(s.GetFiles(), true), listed)},
		{"Read", Some(Paths(s.GetFiles(), false), listed)},
	}
	for _, ref := range s.GetRefs() {
		label := "Mentions"
		if ref.GetMade() {
			label = "Made"
		}
		facts = append(facts, fact{label, Ref(ref, s.GetRepository())})
	}
	return append(facts, fact{"Resume", cmp.Or(s.GetResumeCommand(), s.GetResumeHint())})
}

// Session writes what is known of a session as a whole.
func (p Printer) Session(s *chroniclev1.Session) {
	p.Printf("%s\n", p.Paint(Bold, Line(s.GetTitle())))
	for _, f := range p.sessionFacts(s) {
		if f.value != "" {
			p.Printf("%s %s", p.Paint(Dim, fmt.Sprintf("%-9s", f.label)), Line(f.value))
		}
	}
}

// MarkdownSession is like Session, in Markdown.
func (p Printer) MarkdownSession(s *chroniclev1.Session) {
	p.Printf("# %s\n", Markdown(s.GetTitle()))
	p.markdownFacts(p.sessionFacts(s), Markdown)
}

// MarkdownPage writes a page of a session's turns, after the session's heading if it is the first.
func (p Printer) MarkdownPage(page *chroniclev1.GetSessionResponse) {
	for _, turn := range page.GetTurns() {
		if turn.GetIndex() == 0 {
			p.MarkdownSession(page.GetSession())
		}
		p.MarkdownTurn(turn)
	}
}

func (p Printer) markdownFacts(facts []fact, escape func(string) string) {
	var list strings.Builder
	for _, f := range facts {
		if f.value != "" {
			fmt.Fprintf(&list, "- %s: %s\n", f.label, escape(f.value))
		}
	}
	if list.Len() > 0 {
		p.Printf("%s", list.String())
	}
}
