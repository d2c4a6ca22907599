package render

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func asHTML(t *testing.T, write func(Printer)) string {
	var markdown, page bytes.Buffer
	write(Printer{Out: &markdown})
	require.NoError(t, html.New(html.WithUnsafe()).Render(&page, markdown.Bytes(), parser.New().Parse(markdown.Bytes())))
	return page.String()
}

func TestNoMixtureOfMarkupActsInAReport(t *testing.T) {
	pieces := []string{"`", "``", "```", `\`, " ", "\n", "\r", "a", "# ", "**", "!", "[", "]", "(", ")", "<b>", "<script>", "[x](command:quit)", "![x](//host/a.png)", "<command:quit>"}
	acts := regexp.MustCompile(`<(img|script|b|h[12])\b|href="([^/]|/[^s])`)
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		var text string
		for range 1 + random.IntN(9) {
			text += pieces[random.IntN(len(pieces))]
		}
		session := &chroniclev1.Session{Id: text, Owner: text, Title: text, Branch: text, Agent: text, ResumeCommand: text}
		match := &chroniclev1.Match{Snippet: text, Highlights: []*chroniclev1.Highlight{{Start: 1, End: 3}}}
		tip := &chroniclev1.Tip{
			Title: text, Finding: text, Advice: text, SessionIds: []string{text},
			Draft: &chroniclev1.Draft{Path: text, Content: text}, Saving: &chroniclev1.Saving{Arithmetic: text},
		}
		page := asHTML(t, func(p Printer) {
			p.MarkdownCostTips(&chroniclev1.GetCostTipsResponse{Tips: []*chroniclev1.Tip{tip}, Note: text, Drivers: []*chroniclev1.CostDriver{{Name: text}}})
			p.MarkdownAnswer(&chroniclev1.AskResponse{Answer: text, Notices: []string{text}}, true)
			p.MarkdownHits(&chroniclev1.SearchResponse{Hits: []*chroniclev1.Hit{{Session: session, Matches: []*chroniclev1.Match{match}}}}, true)
		})
		require.Empty(t, acts.FindString(page), "%q gave\n%s", text, page)
	}
}

func TestMarkdownHitsLinkAndHighlight(t *testing.T) {
	hit := &chroniclev1.Hit{
		Session: &chroniclev1.Session{Id: "s1", Owner: "ana", Title: "1. a_b costs $5"},
		Matches: []*chroniclev1.Match{{Snippet: "😀 partial refunds", Highlights: []*chroniclev1.Highlight{{Start: 10, End: 17}}}},
	}
	page := asHTML(t, func(p Printer) { p.MarkdownHits(&chroniclev1.SearchResponse{Hits: []*chroniclev1.Hit{hit}}, true) })
	assert.Contains(t, page, `<a href="/sessions/s1?owner=ana">1. a_b costs $5</a> · ana`)
	assert.Contains(t, page, "😀 partial <strong>refunds</strong>")
	assert.Equal(t, "`go test ./a_b` failed in a\\_b", markdownProse("`go test ./a_b` failed in a_b"))
}
