// Package login signs a person in to a server, and keeps and refreshes what that gives them.
package login

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth/sso"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// A Credential is what one login left. It has either Token or SignIn.
type Credential struct {
	User string `json:"user"`
	// Consented is true once the person has agreed to upload to this account.
	Consented bool    `json:"consented"`
	Token     string  `json:"token,omitempty"`
	SignIn    *SignIn `json:"sign_in,omitempty"`
}

// A SignIn is a session with an identity provider. It names the provider itself, so that a server
// cannot later have the refresh token sent elsewhere.
type SignIn struct {
	Issuer             string     `json:"issuer"`
	ClientID           string     `json:"client_id"`
	PublicClientSecret string     `json:"public_client_secret,omitempty"`
	Scopes             []string   `json:"scopes"`
	Tokens             sso.Tokens `json:"tokens"`
}

func newSignIn(options *chroniclev1.GetSignInOptionsResponse) *SignIn {
	return &SignIn{Issuer: options.GetIssuer(), ClientID: options.GetClientId(), PublicClientSecret: options.GetPublicClientSecret(), Scopes: options.GetScopes()}
}

// Provider returns the identity provider.
func (s *SignIn) Provider(now func() time.Time) *sso.Provider {
	return sso.New(config.OIDC{Issuer: s.Issuer, ClientID: s.ClientID, PublicClientSecret: s.PublicClientSecret, Scopes: s.Scopes}, now)
}

// Bearer returns the token to send as it is.
func (c Credential) Bearer() string {
	if c.SignIn != nil {
		return c.SignIn.Tokens.ID
	}
	return c.Token
}

// A Keeper keeps the credential for one server, in a file that only its owner can read. Other
// servers' credentials are in the same file, and it never gives them out.
type Keeper struct {
	Home, Server string
	Now          func() time.Time
}

func (k Keeper) path() string { return filepath.Join(k.Home, "credentials.json") }

func (k Keeper) server() string { return strings.TrimRight(k.Server, "/") }

// Load returns the credential, which is zero if there is none.
func (k Keeper) Load() (Credential, error) {
	var all map[string]Credential
	if err := statefile.Load(k.path(), &all); err != nil {
		return Credential{}, fmt.Errorf("%w; run `chronicle login`", err)
	}
	return all[k.server()], nil
}

// Save replaces the credential. A zero one removes it.
func (k Keeper) Save(ctx context.Context, c Credential) error {
	return k.update(ctx, func(Credential) (Credential, error) { return c, nil })
}

// update holds a lock, because a refresh token may be good for only one use.
func (k Keeper) update(ctx context.Context, change func(Credential) (Credential, error)) error {
	if err := os.MkdirAll(k.Home, 0o700); err != nil {
		return err
	}
	lock := flock.New(k.path() + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	var all map[string]Credential
	if statefile.Load(k.path(), &all) != nil || all == nil {
		all = map[string]Credential{} // a damaged file is of no use, and a login is the cure
	}
	c, err := change(all[k.server()])
	if err != nil {
		return err
	}
	if all[k.server()] = c; c == (Credential{}) {
		delete(all, k.server())
	}
	return statefile.Save(k.path(), all)
}

// refreshAhead is how long before its end a token is replaced, which allows for clocks that differ.
const refreshAhead = 2 * time.Minute

func (k Keeper) expiresWithin(c Credential, d time.Duration) bool {
	return c.SignIn != nil && !k.Now().Add(d).Before(c.SignIn.Tokens.Expiry)
}

// Token returns the bearer token, refreshed if need be, or "" if nobody has logged in. Its errors
// are UNAVAILABLE if the provider is down, and UNAUTHENTICATED if the person must log in again.
func (k Keeper) Token(ctx context.Context) (string, error) {
	c, err := k.Load()
	if err != nil || !k.expiresWithin(c, refreshAhead) {
		return c.Bearer(), err
	}
	err = k.update(ctx, func(latest Credential) (Credential, error) {
		if c = latest; !k.expiresWithin(c, refreshAhead) {
			return c, nil // another process has refreshed it
		}
		tokens, err := c.SignIn.Provider(k.Now).Refresh(ctx, c.SignIn.Tokens)
		if err == nil {
			c.SignIn.Tokens = tokens
		}
		return c, err
	})
	switch {
	case err == nil || !k.expiresWithin(c, 0):
		return c.Bearer(), nil
	case errors.Is(err, sso.ErrUnreachable):
		return "", status.Errorf(codes.Unavailable, "cannot renew your sign-in: %v", err)
	}
	return "", status.Errorf(codes.Unauthenticated, "your sign-in has ended (%v); run `chronicle login`", err)
}
