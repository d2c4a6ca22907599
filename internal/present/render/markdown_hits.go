package render

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// MarkdownHits is like Hits, in Markdown.
func (p Printer) MarkdownHits(found *chroniclev1.SearchResponse, withOwners bool) {
	if len(found.GetHits()) == 0 {
		p.paragraphs("No session matches.")
		return
	}
	if found.GetPartial() {
		p.paragraphs(partialNote)
	}
	for i, hit := range found.GetHits() {
		var excerpts []string
		for _, match := range hit.GetMatches() {
			if match.GetField() != chroniclev1.MatchField_MATCH_FIELD_TITLE {
				excerpts = append(excerpts, "“"+markdownSnippet(match)+"”")
			}
		}
		p.markdownEntry(i, hit.GetSession(), hit.GetSession().GetEndTime().AsTime(), excerpts, withOwners)
	}
	if shown := len(found.GetHits()); int(found.GetTotal()) > shown {
		p.Printf("\nThese are the best %d of %d.", shown, found.GetTotal())
	}
}

// MarkdownAnswer is like Answer, in Markdown.
func (p Printer) MarkdownAnswer(answer *chroniclev1.AskResponse, withOwners bool) {
	var lines []string
	for line := range strings.Lines(answer.GetAnswer()) {
		lines = append(lines, markdownProse(line))
	}
	p.paragraphs(strings.Join(lines, "  \n"))
	if len(answer.GetSources()) > 0 {
		p.paragraphs("**Sources**")
		for i, source := range answer.GetSources() {
			p.markdownEntry(i, source.GetSession(), source.GetTime().AsTime(), nil, withOwners)
		}
		p.Printf("")
	}
	for _, note := range slices.Concat(answerNotes(answer), answer.GetNotices()) {
		p.paragraphs(markdownProse(note))
	}
}

// markdownEntry writes one session of a numbered list.
func (p Printer) markdownEntry(i int, s *chroniclev1.Session, at time.Time, details []string, withOwner bool) {
	var owner, place string
	if withOwner {
		owner = s.GetOwner()
	}
	if Place(s) != "" {
		place = MarkdownCode(Place(s))
	}
	link := sessionLink(cmp.Or(s.GetTitle(), "Untitled session"), s.GetId(), owner)
	p.Printf("%d. %s", i+1, Join(link, Markdown(owner), place, p.When(at), Markdown(agent.Name(s.GetAgent()))))
	if command := s.GetResumeCommand(); command != "" {
		details = append(details, MarkdownCode(command))
	}
	for _, detail := range details {
		p.Printf("    - %s", detail)
	}
}

// sessionLink links to a session's page on the gateway that serves the Markdown.
func sessionLink(name, id, owner string) string {
	target := "/sessions/" + url.PathEscape(id)
	if owner != "" {
		target += "?owner=" + url.QueryEscape(owner)
	}
	return "[" + linkEscapes.Replace(Markdown(name)) + "](" + target + ")"
}

// linkEscapes turns some backslash escapes into character references. Within a link's text, marked, which
// VS Code uses, drops the backslash before a bracket and then reads the text as Markdown again.
var linkEscapes = strings.NewReplacer(`\\`, "&#92;", `\[`, "&#91;", `\]`, "&#93;", "\\`", "&#96;")

// markdownSnippet sets what matched in bold.
func markdownSnippet(match *chroniclev1.Match) string {
	var line string
	for _, piece := range Pieces(match) {
		text := markdownEscapes.Replace(Text(spaces.Replace(piece.Text)))
		// Markdown starts and ends bold text only at a letter or digit, and not right after other bold text.
		if piece.Matched && text != "" && strings.TrimFunc(text, notInWord) == text && !strings.HasSuffix(line, "*") {
			text = "**" + text + "**"
		}
		line += text
	}
	return strings.TrimSpace(line)
}

var spaces = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

func notInWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
