package sharing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/access"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

var errShareTarget = api.Invalid(errors.New("name either a session or a repository"))

// CreateShare implements SharingService.
func (s *Service) CreateShare(ctx context.Context, request *chroniclev1.CreateShareRequest) (_ *chroniclev1.CreateShareResponse, err error) {
	caller := auth.From(ctx)
	share := &chroniclev1.Share{Owner: caller.User, CreateTime: timestamppb.New(s.now())}
	if share.Audience, err = audienceAmong(caller.Teams, request.GetAudience()); err != nil {
		return nil, err
	}
	switch id, repository := request.GetSessionId(), access.RepositoryName(request.GetRepository()); {
	case (id == "") == (repository == ""):
		err = errShareTarget
	case id != "":
		var key store.Key
		key, err = s.access.Resolve(ctx, store.Filter{Owner: caller.User}, caller.User, id)
		share.SessionId = key.ID
	default:
		share.Repository, err = s.resolveRepository(ctx, caller.User, repository)
	}
	if err != nil {
		return nil, err
	}
	return &chroniclev1.CreateShareResponse{Share: share}, api.Status(s.accounts.Share(ctx, share))
}

// splitAudience reads "org", "team" or "team:NAME", in any letter case.
func splitAudience(text string) (kind, team string, err error) {
	kind, team, _ = strings.Cut(text, ":")
	kind, team = strings.ToLower(strings.TrimSpace(kind)), strings.TrimSpace(team)
	if kind != access.ScopeTeam && (kind != access.ScopeOrg || team != "") {
		return "", "", api.Invalid(fmt.Errorf("the audience must be org or team:NAME, not %q", text))
	}
	return kind, team, nil
}

// audienceAmong returns the audience that a member of some teams means.
func audienceAmong(teams []string, text string) (string, error) {
	kind, name, err := splitAudience(text)
	if err != nil || kind == access.ScopeOrg {
		return accountstore.OrgAudience, err
	}
	if slices.Contains(teams, name) {
		return accountstore.TeamAudience(name), nil
	}
	meant := slices.DeleteFunc(slices.Clone(teams), func(team string) bool { return name != "" && !strings.EqualFold(team, name) })
	switch {
	case len(meant) == 1:
		return accountstore.TeamAudience(meant[0]), nil
	case len(teams) == 0:
		return "", status.Error(codes.PermissionDenied, "you are in no team")
	case len(meant) == 0:
		return "", status.Errorf(codes.PermissionDenied, "you can share only with your own teams: %s", strings.Join(teams, ", "))
	}
	return "", api.Invalid(fmt.Errorf("say which team, as team:NAME; yours are %s", strings.Join(meant, ", ")))
}

// examinedSessions is how many of the latest sessions say what a short repository name stands for.
const examinedSessions = 200

// resolveRepository completes "shop" to "acme/shop". A whole name need not have sessions yet.
func (s *Service) resolveRepository(ctx context.Context, owner, name string) (string, error) {
	sessions, err := s.store.Sessions(ctx, store.Filter{Owner: owner, Repository: name}, nil, examinedSessions)
	if err != nil {
		return "", api.Status(err)
	}
	var meant []string
	for _, session := range sessions {
		if whole := strings.ToLower(session.GetRepository()); namesRepository(name, whole) && !slices.Contains(meant, whole) {
			meant = append(meant, whole)
		}
	}
	switch {
	case slices.Contains(meant, name), len(meant) == 0 && strings.Count(name, "/") == 1 && !strings.Contains(name, ":"):
		return name, nil
	case len(meant) == 0:
		return "", status.Errorf(codes.NotFound, "you have no session in a repository called %q; name it as in acme/shop", name)
	case len(meant) > 1:
		return "", api.Invalid(fmt.Errorf("%q could be %s; give the whole name", name, strings.Join(meant, " or ")))
	}
	return meant[0], nil
}

// namesRepository reports whether a name is a repository's, whole or from a slash on.
func namesRepository(name, repository string) bool {
	return strings.HasSuffix("/"+repository, "/"+name)
}
