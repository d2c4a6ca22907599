// Package auth says who is calling and whether they may. Every service checks for itself: a
// service passes the caller's token on, and never vouches for it.
package auth

import (
	"context"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// LocalUser owns everything on a laptop.
const LocalUser = "local"

// A Caller is whoever a token stands for.
type Caller struct {
	// User owns the caller's sessions.
	User   string
	Role   chroniclev1.Role
	Teams  []string
	Scopes []chroniclev1.Scope
}

// AllScopes is the scopes of a token that is not restricted.
var AllScopes = []chroniclev1.Scope{chroniclev1.Scope_SCOPE_INGEST, chroniclev1.Scope_SCOPE_READ, chroniclev1.Scope_SCOPE_ADMIN}

// Can reports whether the caller's token has a scope.
func (c Caller) Can(scope chroniclev1.Scope) bool { return slices.Contains(c.Scopes, scope) }

// A Verifier recognises tokens. Its errors are gRPC statuses that are safe to show the caller.
type Verifier interface {
	Verify(ctx context.Context, token string) (Caller, error)
}

// Local is the Verifier of a process without authentication: everyone is the local user.
type Local struct{}

// Verify implements Verifier.
func (Local) Verify(context.Context, string) (Caller, error) {
	return Caller{User: LocalUser, Role: chroniclev1.Role_ROLE_MEMBER, Scopes: AllScopes}, nil
}

type callerKey struct{}

// WithCaller returns a context that carries a verified caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// From returns the caller that Guard verified. Without one its User is empty, and owns nothing.
func From(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}
