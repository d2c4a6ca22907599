package web

import (
	"context"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/filter"
)

const entriesPerPage = 20

type listing struct {
	Heading  string
	Partial  bool
	Entries  []entry
	NextPage string
}

// searchPage lists what a query finds or, without one, the latest sessions.
func (s *site) searchPage(ctx context.Context, v *visit) error {
	v.Title, v.Section = "Sessions", "sessions"
	query, f := v.get("q"), v.Filter
	if query == "" {
		return s.latest(ctx, v)
	}
	v.Title = query
	found, err := s.search.Search(ctx, filter.Apply(f.Fields, &chroniclev1.SearchRequest{Query: query, Limit: entriesPerPage, PageToken: v.get("page"), Scope: f.Scope}))
	if err != nil {
		return err
	}
	l := listing{Heading: render.Count(found.GetTotal(), "session") + ", best first", Partial: found.GetPartial(), NextPage: found.GetNextPageToken()}
	for _, hit := range found.GetHits() {
		e := v.withMatches(hit.GetSession(), hit.GetMatches())
		e.Lacks = strings.Join(hit.GetMissingWords(), ", ")
		l.Entries = append(l.Entries, e)
	}
	return v.show("search", l)
}

func (s *site) latest(ctx context.Context, v *visit) error {
	f := v.Filter
	listed, err := s.search.ListSessions(ctx, filter.Apply(f.Fields, &chroniclev1.ListSessionsRequest{Limit: entriesPerPage, PageToken: v.get("page"), Scope: f.Scope}))
	if err != nil {
		return err
	}
	l := listing{Heading: "Latest first", NextPage: listed.GetNextPageToken()}
	for _, session := range listed.GetSessions() {
		l.Entries = append(l.Entries, v.entryOf(session))
	}
	return v.show("search", l)
}
