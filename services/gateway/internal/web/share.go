package web

import (
	"context"
	"net/url"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

type audience struct {
	Value, Name string
	Shared      bool
	// Through is the repository whose share covers the session, if one does.
	Through string
}

// sharePage shows who can read a session, and who else could.
func (s *site) sharePage(ctx context.Context, v *visit) error {
	session, err := s.session(ctx, v)
	if err != nil {
		return err
	}
	audiences := []*audience{{Value: "org", Name: "Everyone in the organisation"}}
	named := map[string]*audience{"org": audiences[0]}
	find := func(value string) *audience {
		if named[value] == nil {
			named[value] = &audience{Value: value, Name: "Team " + strings.TrimPrefix(value, "team:")}
			audiences = append(audiences, named[value])
		}
		return named[value]
	}
	for _, team := range v.Caller.Teams {
		find("team:" + team)
	}
	for request := (&chroniclev1.ListSharesRequest{}); ; {
		listed, err := s.sharing.ListShares(ctx, request)
		if err != nil {
			return err
		}
		for _, share := range listed.GetShares() {
			if share.GetSessionId() == session.GetId() {
				find(share.GetAudience()).Shared = true
			} else if repository := share.GetRepository(); repository != "" && strings.EqualFold(repository, session.GetRepository()) {
				find(share.GetAudience()).Through = repository
			}
		}
		if request.PageToken = listed.GetNextPageToken(); request.GetPageToken() == "" {
			break
		}
	}
	v.Title = "Share this session"
	e, origin := v.entryOf(session), v.origin()
	if v.Laptop != nil {
		origin = strings.TrimRight(v.Laptop.Server, "/")
	}
	return v.show("share", struct {
		entry
		Audiences []*audience
		Link      string
	}{e, audiences, origin + e.URL + "?owner=" + url.QueryEscape(v.Caller.User)})
}

func (s *site) share(ctx context.Context, v *visit) error {
	if _, err := s.sharing.CreateShare(ctx, &chroniclev1.CreateShareRequest{SessionId: idOf(v), Audience: v.r.PostFormValue("audience")}); err != nil {
		return err
	}
	return v.redirect("/sessions/" + url.PathEscape(idOf(v)) + "/share?done=shared")
}

func (s *site) unshare(ctx context.Context, v *visit) error {
	if _, err := s.sharing.DeleteShares(ctx, &chroniclev1.DeleteSharesRequest{SessionId: idOf(v), Audience: v.r.PostFormValue("audience")}); err != nil {
		return err
	}
	return v.redirect("/sessions/" + url.PathEscape(idOf(v)) + "/share?done=unshared")
}
