package render

import (
	"cmp"
	"fmt"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/internal/session/headline"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// Blame lists a file's spans, and then says once of each turn what was asked and how to get back to it.
func (p Printer) Blame(blame *chroniclev1.Blame) {
	p.Printf("%s", p.Paint(Bold, Line(blame.GetPath())))
	if len(blame.GetSpans()) == 0 {
		p.Printf("It has no lines.")
		return
	}
	rows := [][]string{{"LINES", "WRITTEN IN", "COMMIT"}}
	var turns []*chroniclev1.BlameSpan
	listed := map[string]bool{}
	for _, span := range blame.GetSpans() {
		lines, writer, commit := fmt.Sprint(span.GetStartLine()), "no session", "not committed"
		if span.GetEndLine() > span.GetStartLine() {
			lines += fmt.Sprint("-", span.GetEndLine())
		}
		if c := span.GetCommit(); c != nil {
			commit = refs.ShortSHA(c.GetValue()) + " " + c.GetTitle()
		}
		if span.GetSession() != nil {
			if writer = turnName(span); !listed[writer] {
				listed[writer], turns = true, append(turns, span)
			}
		}
		rows = append(rows, []string{lines, writer, commit})
	}
	p.Table(rows)
	for _, span := range turns {
		p.blamedTurn(span)
	}
}

func turnName(span *chroniclev1.BlameSpan) string {
	return fmt.Sprintf("%s turn %d", ShortID(span.GetSession().GetId()), span.GetTurnIndex()+1)
}

func (p Printer) blamedTurn(span *chroniclev1.BlameSpan) {
	s := span.GetSession()
	resume, open, owner := cmp.Or(s.GetResumeCommand(), s.GetResumeHint()), "chronicle show "+ShortID(s.GetId()), ""
	if resume == "" && span.GetThroughCommit() { // only its owner can resume a session
		owner, open = s.GetOwner(), open+" --owner "+s.GetOwner()
	}
	p.Printf("\n%s  %s", p.Paint(Cyan, turnName(span)), p.Paint(Bold, p.fit(Line(s.GetTitle()), len(turnName(span))+2)))
	p.Printf("  %s", p.Paint(Dim, Line(Join(owner, p.When(span.GetTurnTime().AsTime()), agent.Name(s.GetAgent())))))
	p.Printf("  %s %s", p.Paint(Dim, "asked:"), p.fit(Line(headline.Of(span.GetPrompt())), len("  asked: ")))
	if span.GetThroughCommit() {
		p.Printf("  %s", p.Paint(Dim, "It edited this file for that commit. Which lines it wrote is not known here."))
	}
	p.Printf("  %s", p.Paint(Dim, "open: "+Line(open)))
	if resume != "" {
		p.Printf("  %s", p.Paint(Dim, "resume: "+Line(resume)))
	}
}
