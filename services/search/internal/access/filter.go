package access

import (
	"context"
	"strings"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/internal/session/filter"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A Request is any request with a filter and a scope.
type Request interface {
	filter.Request
	GetScope() string
}

// Filter turns a request's filters into the store's, limited to what the caller may see.
func (c *Checker) Filter(ctx context.Context, request Request) (store.Filter, error) {
	p, err := period.Parse(request, c.now())
	if err != nil {
		return store.Filter{}, api.Invalid(err)
	}
	p = p.UpToNow(c.now())
	shared, err := c.SharedIn(ctx, request.GetScope())
	if err != nil {
		return store.Filter{}, err
	}
	owner := auth.From(ctx).User
	if r, ok := request.(interface{ GetSharedOnly() bool }); ok && r.GetSharedOnly() {
		owner = "" // nobody has this name
	}
	return store.Filter{
		Owner: owner, Shared: shared, Since: p.Since, Until: p.Until,
		Repository: RepositoryName(request.GetRepo()),
		Branch:     strings.TrimSpace(request.GetBranch()),
		Agent:      agent.ID(request.GetAgent()),
	}, nil
}

// RepositoryName returns a name that someone typed in the form that the store has.
func RepositoryName(typed string) string { return strings.ToLower(strings.Trim(typed, " /")) }
