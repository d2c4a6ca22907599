package web

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/agent"
)

const (
	turnsPerPage = 25
	// mostListed is how many files, references or tool calls a list has before the rest are counted.
	mostListed = 100
)

type sessionView struct {
	entry
	Session            *chroniclev1.Session
	Owner, Resume      string
	Facts              [][2]string
	Edited, Read       few[string]
	References         few[ref]
	Charts             []*chart
	Turns              []turnView
	Range, Back, Ahead string
}

// A few is the start of a list, and how many items come after that.
type few[T any] struct {
	Items       []T
	More, Total int
}

func fewOf[T any](items []T) few[T] {
	shown := min(len(items), mostListed)
	return few[T]{items[:shown], len(items) - shown, len(items)}
}

// sessionPage shows the page of a session that has the turn in the query on it.
func (s *site) sessionPage(ctx context.Context, v *visit) error {
	v.Section = "sessions"
	number, err := strconv.ParseInt(cmp.Or(v.get("turn"), "1"), 10, 32)
	if err != nil || number < 1 {
		return status.Error(codes.InvalidArgument, "the turn must be a number from 1 up")
	}
	found, err := s.search.GetSession(ctx, &chroniclev1.GetSessionRequest{
		Id: idOf(v), Owner: v.get("owner"), StartIndex: int32(number-1) / turnsPerPage * turnsPerPage, Limit: turnsPerPage, PageToken: v.get("page"),
	})
	if err != nil {
		return err
	}
	session, turns := found.GetSession(), found.GetTurns()
	if len(turns) == 0 {
		return status.Errorf(codes.InvalidArgument, "the session has only %s", render.Count(session.GetTurnCount(), "turn"))
	}
	v.Title = titleOf(session)
	view := v.describe(session)
	view.Charts = turnCharts(turns)
	for _, turn := range turns {
		view.Turns = append(view.Turns, v.turnOf(turn))
	}
	if first, last := turns[0].GetIndex(), turns[len(turns)-1].GetIndex(); int(session.GetTurnCount()) > len(turns) {
		view.Range = fmt.Sprintf("Turns %s to %s of %s", render.Number(first+1), render.Number(last+1), render.Number(session.GetTurnCount()))
		if first > 0 {
			view.Back = v.sessionURL(session, max(0, first-turnsPerPage))
		}
		if next := found.GetNextPageToken(); next != "" {
			view.Ahead = v.With(v.Path, "turn", fmt.Sprint(last+2), "page", next)
		}
	}
	return v.show("session", view)
}

func idOf(v *visit) string { return strings.ToValidUTF8(v.r.PathValue("id"), "\ufffd") }

func (v *visit) describe(s *chroniclev1.Session) sessionView {
	var references []ref
	for _, r := range s.GetRefs() {
		references = append(references, refOf(r, s.GetRepository()))
	}
	view := sessionView{
		entry: v.entryOf(s), Session: s, Owner: v.ownerOf(s), References: fewOf(references),
		Edited: fewOf(render.Paths(s.GetFiles(), true)), Read: fewOf(render.Paths(s.GetFiles(), false)),
	}
	if view.Owner == "" {
		view.Resume = s.GetResumeCommand()
	}
	for _, fact := range [][2]string{
		{"Started", v.When(s.GetStartTime().AsTime())},
		{"Agent", render.Join(strings.TrimSpace(agent.Name(s.GetAgent())+" "+s.GetAgentVersion()), s.GetCustomAgent())},
		{"Models", strings.Join(s.GetModels(), ", ")},
		{"Usage", strings.ReplaceAll(render.Usage(s.GetUsage()), " · ", "\n")},
		{"Folder", s.GetCwd()},
		{"Resume", s.GetResumeHint()},
	} {
		if fact[1] = render.Text(fact[1]); fact[1] != "" {
			view.Facts = append(view.Facts, fact)
		}
	}
	return view
}

// session finds one of the visitor's own sessions.
func (s *site) session(ctx context.Context, v *visit) (*chroniclev1.Session, error) {
	v.Section = "sessions"
	found, err := s.search.GetSession(ctx, &chroniclev1.GetSessionRequest{Id: idOf(v), Limit: 1})
	return found.GetSession(), err
}
