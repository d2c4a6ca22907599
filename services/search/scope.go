package search

import (
	"context"
	"fmt"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/accounts"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// The scopes of a read. Each includes the one before.
const (
	scopePersonal = "personal"
	scopeTeam     = "team"
	scopeOrg      = "org"
)

// sharedIn returns what the caller may read in a scope, besides their own sessions. Their role plays no part.
func (s *Service) sharedIn(ctx context.Context, scope string) (*store.Shared, error) {
	var audiences []string
	switch strings.ToLower(strings.TrimSpace(scope)) {
	case "", scopePersonal:
		return nil, nil
	case scopeTeam:
	case scopeOrg:
		audiences = append(audiences, accounts.OrgAudience)
	default:
		return nil, invalid(fmt.Errorf("scope must be personal, team or org, not %q", scope))
	}
	for _, team := range auth.From(ctx).Teams {
		audiences = append(audiences, accounts.TeamAudience(team))
	}
	shared, err := s.accounts.Shared(ctx, audiences)
	return shared, toStatus(err)
}

// disclose is the last step of every RPC that can return another's text. It puts the read in the
// audit log, and the RPC fails if that does.
func (s *Service) disclose(ctx context.Context, how string, sessions ...*chroniclev1.Session) error {
	keys := make([]store.Key, len(sessions))
	for i, session := range sessions {
		if keys[i] = store.KeyOf(session); session.GetOwner() != auth.From(ctx).User {
			session.ResumeCommand, session.ResumeHint = "", "" // only its owner has the log
		}
	}
	return toStatus(s.accounts.NoteReads(ctx, how, keys))
}
