// Package auth says who is calling and whether they may. Every service checks for itself: a
// service passes the caller's token on, and never vouches for it.
package auth

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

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
	// ServiceAccount is true if the caller is a tool and not a person.
	ServiceAccount bool
	// Token describes the token, if there is one. It has no bearing on what the caller may see.
	Token *chroniclev1.Token `json:"-"`
}

// ServicePrefix starts the name of every service account, and of no person.
const ServicePrefix = "service:"

// CallerOf returns the caller that a token stands for, with all the rights that it names.
func CallerOf(token *chroniclev1.Token) Caller {
	return Caller{
		User: token.GetUser(), Role: token.GetRole(), Teams: token.GetTeams(), Scopes: token.GetScopes(),
		ServiceAccount: strings.HasPrefix(token.GetUser(), ServicePrefix), Token: token,
	}
}

const longestName = 256

// ValidName reports whether text can name a user or a team.
func ValidName(text string) bool {
	return text != "" && len(text) <= longestName && text == strings.TrimSpace(text) && utf8.ValidString(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.C, r) })
}

// AllScopes is the scopes of a token that is not restricted.
var AllScopes = []chroniclev1.Scope{chroniclev1.Scope_SCOPE_INGEST, chroniclev1.Scope_SCOPE_READ, chroniclev1.Scope_SCOPE_ADMIN}

// Can reports whether the caller's token has a scope.
func (c Caller) Can(scope chroniclev1.Scope) bool { return slices.Contains(c.Scopes, scope) }

// IsAdmin reports whether the caller is an administrator, with a token that lets them act as one.
func (c Caller) IsAdmin() bool {
	return c.Role >= chroniclev1.Role_ROLE_ADMIN && c.Can(chroniclev1.Scope_SCOPE_ADMIN)
}

// A Verifier recognises tokens. Its errors are gRPC statuses that are safe to show the caller.
type Verifier interface {
	Verify(ctx context.Context, token string) (Caller, error)
}

// VerifierFunc makes a Verifier of a function.
type VerifierFunc func(ctx context.Context, token string) (Caller, error)

// Verify implements Verifier.
func (f VerifierFunc) Verify(ctx context.Context, token string) (Caller, error) { return f(ctx, token) }

// The refusals of a Verifier. They say no more than the holder of a token needs to know.
var (
	ErrNoToken = status.Error(codes.Unauthenticated, "a bearer token is required")
	ErrInvalid = status.Error(codes.Unauthenticated, "the token is not valid")
	ErrExpired = status.Error(codes.Unauthenticated, "the token has expired")
	// ErrStoreSilent is also the answer of any other call that needs the store.
	ErrStoreSilent = status.Error(codes.Unavailable, "the server's store, Elasticsearch, has stopped answering")
)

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
