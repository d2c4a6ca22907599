package render

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// proseWidth is the longest line of running text, on however wide a terminal.
const proseWidth = 110

var bases = map[chroniclev1.SavingBasis]string{
	chroniclev1.SavingBasis_SAVING_BASIS_EXACT:    "exact",
	chroniclev1.SavingBasis_SAVING_BASIS_ESTIMATE: "estimate",
	chroniclev1.SavingBasis_SAVING_BASIS_PROXY:    "only a proxy",
}

// Basis says how far a saving can be trusted.
func Basis(saving *chroniclev1.Saving) string { return bases[saving.GetBasis()] }

// Tips writes the tips.
func (p Printer) Tips(tips *chroniclev1.GetTipsResponse) {
	p.Printf("%s", p.Paint(Bold, p.tipsTitle(tips)))
	p.tipList(tips.GetTips(), tips.GetOmittedTips(), tips.GetNote())
}

// CostTips writes the cost drivers and the tips that would have saved most.
func (p Printer) CostTips(tips *chroniclev1.GetCostTipsResponse) {
	p.Printf("%s", p.Paint(Bold, p.costTipsTitle(tips)))
	if len(tips.GetDrivers()) > 0 {
		p.Printf("\nWhere it went")
	}
	for _, driver := range tips.GetDrivers() {
		p.Printf("  %3.0f%%  %8s  %s", 100*driver.GetShare(), Dollars(driver.GetDollars()), p.fit(Join(Line(driver.GetName()), ShortID(driver.GetSessionId())), 18))
	}
	p.tipList(tips.GetTips(), tips.GetOmittedTips(), costTipsNote(tips))
}

func (p Printer) tipsTitle(tips *chroniclev1.GetTipsResponse) string {
	return fmt.Sprintf("Tips from %s (%s)", Count(tips.GetSessionCount(), "session"), p.Span(tips.GetPeriod()))
}

func (p Printer) costTipsTitle(tips *chroniclev1.GetCostTipsResponse) string {
	total := tips.GetTotalCost()
	return fmt.Sprintf("Cost tips from %s and %s (%s)", Count(total.GetSessionCount(), "session"), DollarsOf(total), p.Span(tips.GetPeriod()))
}

func costTipsNote(tips *chroniclev1.GetCostTipsResponse) string {
	if len(tips.GetTips()) > 1 {
		return join(" ", "The savings overlap, so do not add them up.", tips.GetNote())
	}
	return tips.GetNote()
}

func (p Printer) tipList(tips []*chroniclev1.Tip, omitted int32, note string) {
	for i, tip := range tips {
		heading := p.Paint(Bold, fmt.Sprintf("%d. %s", i+1, Line(tip.GetTitle())))
		if saving := tip.GetSaving(); saving != nil {
			heading += "  " + p.Paint(Green, fmt.Sprintf("saves %s (%s)", Dollars(saving.GetDollars()), Basis(saving)))
		}
		p.Printf("\n%s", heading)
		p.paragraph("   ", "", tip.GetFinding())
		p.paragraph("   → ", Cyan, tip.GetAdvice())
		for line := range strings.Lines(tip.GetDraft().GetContent()) {
			p.Printf("       %s", Text(strings.TrimRight(line, "\n")))
		}
		p.paragraph("   ", Dim, tip.GetSaving().GetArithmetic())
		p.paragraph("   ", Dim, Join(tip.GetId(), cited(tip.GetSessionIds(), int(tip.GetSessionCount()))))
	}
	if omitted > 0 {
		note = join(" ", note, fmt.Sprintf("For %d more, raise --limit.", omitted))
	}
	if note != "" {
		p.Printf("")
		p.paragraph("", "", note)
	}
}

// cited names the first few of some sessions.
func cited(ids []string, total int) string {
	const most = 4
	var short []string
	for _, id := range ids[:min(len(ids), most)] {
		short = append(short, ShortID(id))
	}
	text := strings.Join(short, ", ")
	switch {
	case total == 1:
		return "session " + text
	case total > len(short):
		text += fmt.Sprintf(" and %d more", total-len(short))
	}
	return "sessions " + text
}

// paragraph writes text after a lead, wrapped under itself on a terminal.
func (p Printer) paragraph(lead string, style Style, text string) {
	indent := runewidth.StringWidth(lead)
	flush := func(line string) {
		if style != "" {
			line = p.Paint(style, line)
		}
		p.Printf("%s%s", lead, line)
		lead = strings.Repeat(" ", indent)
	}
	line := ""
	for word := range strings.FieldsSeq(Line(text)) {
		if line != "" && p.Width > 0 && indent+runewidth.StringWidth(line+" "+word) > min(p.Width, proseWidth) {
			flush(line)
			line = ""
		}
		line = join(" ", line, word)
	}
	if line != "" {
		flush(line)
	}
}
