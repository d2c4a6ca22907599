package access

import (
	"context"
	"fmt"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// The scopes of a read. Each includes the one before.
const (
	ScopePersonal = "personal"
	ScopeTeam     = "team"
	ScopeOrg      = "org"
)

// SharedIn returns what the caller may read in a scope, besides their own sessions. Their role plays no part.
func (c *Checker) SharedIn(ctx context.Context, scope string) (*store.Shared, error) {
	var audiences []string
	switch strings.ToLower(strings.TrimSpace(scope)) {
	case "", ScopePersonal:
		return nil, nil
	case ScopeTeam:
	case ScopeOrg:
		audiences = append(audiences, accountstore.OrgAudience)
	default:
		return nil, api.Invalid(fmt.Errorf("scope must be personal, team or org, not %q", scope))
	}
	for _, team := range auth.From(ctx).Teams {
		audiences = append(audiences, accountstore.TeamAudience(team))
	}
	shared, err := c.accounts.Shared(ctx, audiences)
	return shared, api.Status(err)
}

// Disclose is the last step of every RPC that can return another's text. It puts the read in the
// audit log, and the RPC fails if that does.
func (c *Checker) Disclose(ctx context.Context, how string, sessions ...*chroniclev1.Session) error {
	keys := make([]store.Key, len(sessions))
	for i, session := range sessions {
		if keys[i] = store.KeyOf(session); session.GetOwner() != auth.From(ctx).User {
			session.ResumeCommand, session.ResumeHint = "", "" // only its owner has the log
		}
	}
	return api.Status(c.accounts.NoteReads(ctx, how, keys))
}
