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

// noteReads puts in the audit log that the caller sees sessions. Every RPC that can return
// another's text calls it, and fails if it does.
func (s *Service) noteReads(ctx context.Context, how string, sessions ...*chroniclev1.Session) error {
	keys := make([]store.Key, len(sessions))
	for i, session := range sessions {
		keys[i] = store.KeyOf(session)
	}
	return toStatus(s.accounts.NoteReads(ctx, how, keys))
}
