package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// An entry is a session in a list.
type entry struct {
	Title                                    template.HTML
	URL, When, Place, Branch, Details, Lacks string
	Refs                                     []ref
	Excerpts                                 []excerpt
}

// An excerpt is a place in a session, and a link to it.
type excerpt struct {
	Label, URL string
	Text       template.HTML
}

// A ref is a pull request, issue or commit.
type ref struct{ Name, Title, State, URL string }

func refOf(r *chroniclev1.Ref, repository string) ref {
	return ref{refs.Name(r, repository), render.Line(r.GetTitle()), word(r.GetState(), "PULL_REQUEST_STATE_"), refs.URL(r)}
}

// sessionURL returns the address of the page of a session that has a turn on it.
func (v *visit) sessionURL(s *chroniclev1.Session, index int32) string {
	query := url.Values{}
	if owner := v.ownerOf(s); owner != "" {
		query.Set("owner", owner)
	}
	if index >= turnsPerPage {
		query.Set("turn", fmt.Sprint(index+1))
	}
	return strings.TrimSuffix("/sessions/"+url.PathEscape(s.GetId())+"?"+query.Encode(), "?")
}

func (v *visit) turnURL(s *chroniclev1.Session, index int32) string {
	return fmt.Sprint(v.sessionURL(s, index), "#turn-", index+1)
}

// messageURL is like turnURL for a message of the turn, unless that is nil.
func (v *visit) messageURL(s *chroniclev1.Session, turn int32, message *int32) string {
	if message == nil {
		return v.turnURL(s, turn)
	}
	return v.sessionURL(s, turn) + "#" + messageAnchor(turn, *message)
}

func titleOf(s *chroniclev1.Session) string {
	return cmp.Or(render.Line(s.GetTitle()), "Untitled session")
}

func (v *visit) entryOf(s *chroniclev1.Session) entry {
	const mostRefs = 2
	e := entry{
		Title: template.HTML(template.HTMLEscapeString(titleOf(s))), URL: v.sessionURL(s, 0), When: v.When(s.GetEndTime().AsTime()),
		Place: render.Line(cmp.Or(s.GetRepository(), s.GetCwd())), Branch: render.Line(s.GetBranch()),
		Details: render.Join(agent.Name(s.GetAgent()), render.Count(s.GetTurnCount(), "turn")),
	}
	if owner := v.ownerOf(s); owner != "" {
		e.Details = render.Join(e.Details, "shared by "+owner)
	}
	for _, r := range s.GetRefs() {
		if r.GetKind() == refs.PullRequest && r.GetMade() && len(e.Refs) < mostRefs {
			e.Refs = append(e.Refs, refOf(r, s.GetRepository()))
		}
	}
	return e
}

// withMatches adds the places where a session matched to its entry.
func (v *visit) withMatches(s *chroniclev1.Session, matches []*chroniclev1.Match) entry {
	e := v.entryOf(s)
	for _, match := range matches {
		if match.GetField() == chroniclev1.MatchField_MATCH_FIELD_TITLE && match.GetSnippet() == s.GetTitle() {
			e.Title = highlighted(match)
			continue
		}
		e.Excerpts = append(e.Excerpts, excerpt{render.MatchLabel(match), v.messageURL(s, match.GetTurnIndex(), match.MessageIndex), highlighted(match)})
	}
	return e
}

func highlighted(match *chroniclev1.Match) template.HTML {
	var out strings.Builder
	for _, piece := range render.Pieces(match) {
		text := template.HTMLEscapeString(render.Text(piece.Text))
		if piece.Matched {
			text = "<mark>" + text + "</mark>"
		}
		out.WriteString(text)
	}
	return template.HTML(out.String())
}
