package render

import (
	"fmt"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// MarkdownTips is like Tips, in Markdown.
func (p Printer) MarkdownTips(tips *chroniclev1.GetTipsResponse) {
	p.Printf("**%s**\n", Markdown(p.tipsTitle(tips)))
	p.markdownTipList(tips.GetTips(), tips.GetNote())
}

// MarkdownCostTips is like CostTips, in Markdown.
func (p Printer) MarkdownCostTips(tips *chroniclev1.GetCostTipsResponse) {
	p.Printf("**%s**\n", Markdown(p.costTipsTitle(tips)))
	var drivers []string
	for _, driver := range tips.GetDrivers() {
		drivers = append(drivers, fmt.Sprintf("- %s: %s (%.0f%%)", markdownProse(driver.GetName()), Markdown(Dollars(driver.GetDollars())), 100*driver.GetShare()))
	}
	if len(drivers) > 0 {
		p.paragraphs("**Where it went**", strings.Join(drivers, "\n"))
	}
	p.markdownTipList(tips.GetTips(), costTipsNote(tips))
}

func (p Printer) markdownTipList(tips []*chroniclev1.Tip, note string) {
	for i, tip := range tips {
		p.paragraphs(fmt.Sprintf("### %d. %s", i+1, markdownProse(tip.GetTitle())), markdownProse(tip.GetFinding()), "**Try this:** "+markdownProse(tip.GetAdvice()))
		if draft := tip.GetDraft(); draft != nil {
			p.paragraphs(MarkdownCode(draft.GetPath())+":", MarkdownBlock(draft.GetContent()))
		}
		if saving := tip.GetSaving(); saving != nil {
			p.paragraphs(fmt.Sprintf("**Saves %s** (%s). %s", Markdown(Dollars(saving.GetDollars())), Basis(saving), markdownProse(saving.GetArithmetic())))
		}
		var links []string
		for _, id := range tip.GetSessionIds() {
			links = append(links, sessionLink(ShortID(id), id, ""))
		}
		if len(links) > 0 {
			p.paragraphs("Seen in " + strings.Join(links, ", "))
		}
	}
	p.paragraphs(markdownProse(note))
}

// paragraphs writes blocks of Markdown, and leaves out empty ones.
func (p Printer) paragraphs(blocks ...string) {
	for _, block := range blocks {
		if block != "" {
			p.Printf("%s\n", block)
		}
	}
}
