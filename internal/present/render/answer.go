package render

import (
	"cmp"
	"fmt"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// Answer writes an answer, its sources, and how the question was read.
func (p Printer) Answer(answer *chroniclev1.AskResponse, withOwners bool) {
	p.Printf("%s\n", Text(answer.GetAnswer()))
	for i, source := range answer.GetSources() {
		s, mark := source.GetSession(), fmt.Sprintf("[%d]", i+1)
		id := ShortID(s.GetId())
		p.Printf("%s %s  %s", mark, p.Paint(Cyan, id), p.Paint(Bold, p.fit(Line(s.GetTitle()), len(mark)+len(id)+3)))
		turn := "turn " + Number(source.GetTurnIndex()+1)
		if quotes := source.GetQuotes(); len(quotes) > 0 && quotes[0].MessageIndex != nil {
			turn += " message " + Number(quotes[0].GetMessageIndex()+1)
		}
		facts := Join(p.When(source.GetTime().AsTime()), turn, Place(s), agent.Name(s.GetAgent()))
		if withOwners {
			facts = Join(Line(s.GetOwner()), facts)
		}
		p.Printf("    %s", p.Paint(Dim, facts))
		if resume := cmp.Or(s.GetResumeCommand(), s.GetResumeHint()); resume != "" {
			p.Printf("    %s", p.Paint(Dim, "resume: "+Line(resume)))
		}
	}
	if len(answer.GetSources()) > 0 {
		p.Printf("")
	}
	for _, note := range answerNotes(answer) {
		p.Printf("%s", p.Paint(Dim, Line(note)))
	}
	for _, notice := range answer.GetNotices() {
		p.Printf("%s", p.Paint(Yellow, Line(notice)))
	}
}

// answerNotes say how the question was read, and who wrote the answer.
func answerNotes(answer *chroniclev1.AskResponse) []string {
	notes := []string{"Read as: " + answer.GetReading().GetSummary()}
	if model := answer.GetWrittenBy(); model != "" {
		notes = append(notes, "Written by "+model+" from these sources.")
	}
	return notes
}
