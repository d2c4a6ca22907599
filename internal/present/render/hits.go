package render

import (
	"cmp"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

const partialNote = "No session has all the words. These have some of them."

// Hits lists what a search found.
func (p Printer) Hits(found *chroniclev1.SearchResponse) {
	if found.GetPartial() {
		p.Printf("%s\n", p.Paint(Yellow, partialNote))
	}
	for _, hit := range found.GetHits() {
		p.hit(hit)
	}
}

func (p Printer) hit(hit *chroniclev1.Hit) {
	s := hit.GetSession()
	title := p.Paint(Bold, p.fit(Line(s.GetTitle()), len(ShortID(s.GetId()))+2))
	var lines []string
	for _, match := range hit.GetMatches() {
		if match.GetField() == chroniclev1.MatchField_MATCH_FIELD_TITLE && match.GetSnippet() == s.GetTitle() {
			title = p.highlighted(match, Bold)
			continue
		}
		lines = append(lines, p.Paint(Dim, MatchLabel(match)+":")+" "+p.highlighted(match, ""))
	}
	p.Printf("%s  %s", p.Paint(Cyan, ShortID(s.GetId())), title)
	p.Printf("  %s", p.Paint(Dim, Join(p.When(s.GetEndTime().AsTime()), Place(s), agent.Name(s.GetAgent()))))
	for _, line := range lines {
		p.Printf("  %s", line)
	}
	if missing := hit.GetMissingWords(); len(missing) > 0 {
		p.Printf("  %s %s", p.Paint(Dim, "lacks:"), Line(strings.Join(missing, ", ")))
	}
	if resume := cmp.Or(s.GetResumeCommand(), s.GetResumeHint()); resume != "" {
		p.Printf("  %s", p.Paint(Dim, "resume: "+Line(resume)))
	}
	p.Printf("")
}

// MatchLabel says where in a session a match is.
func MatchLabel(match *chroniclev1.Match) string {
	field := strings.ToLower(strings.TrimPrefix(match.GetField().String(), "MATCH_FIELD_"))
	switch match.GetField() {
	case chroniclev1.MatchField_MATCH_FIELD_TITLE, chroniclev1.MatchField_MATCH_FIELD_BRANCH, chroniclev1.MatchField_MATCH_FIELD_REPOSITORY:
		return field
	default:
		// Most turns are a prompt and a response, which need no numbers.
		if match.GetMessageIndex() > 1 {
			field = "message " + Number(match.GetMessageIndex()+1)
		}
		return "turn " + Number(match.GetTurnIndex()+1) + " " + field
	}
}

// A Piece is a stretch of a snippet that either matched or did not.
type Piece struct {
	Text    string
	Matched bool
}

// Pieces splits a match's snippet at its highlights.
func Pieces(match *chroniclev1.Match) (pieces []Piece) {
	snippet, at := []rune(match.GetSnippet()), 0
	for _, h := range match.GetHighlights() {
		start := min(max(int(h.GetStart()), at), len(snippet))
		end := min(max(int(h.GetEnd()), start), len(snippet))
		pieces, at = append(pieces, Piece{Text: string(snippet[at:start])}, Piece{Text: string(snippet[start:end]), Matched: true}), end
	}
	return append(pieces, Piece{Text: string(snippet[at:])})
}

// highlighted marks what matched: in colour or, without that, with «guillemets».
func (p Printer) highlighted(match *chroniclev1.Match, rest Style) string {
	var line strings.Builder
	for _, piece := range Pieces(match) {
		switch text := Text(strings.ReplaceAll(piece.Text, "\n", " ")); {
		case piece.Matched && p.Color:
			line.WriteString(p.Paint(Marked, text))
		case piece.Matched:
			line.WriteString("«" + text + "»")
		case rest != "":
			line.WriteString(p.Paint(rest, text))
		default:
			line.WriteString(text)
		}
	}
	return line.String()
}
