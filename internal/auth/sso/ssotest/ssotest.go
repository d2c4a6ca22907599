// Package ssotest runs an OpenID Connect provider, mockoidc, on loopback.
package ssotest

import (
	"maps"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/internal/platform/config"
)

// A Provider is a running provider.
type Provider struct {
	*mockoidc.MockOIDC
	// Down makes it answer every request with 503.
	Down atomic.Bool
	// Requests counts what it is asked.
	Requests atomic.Int32

	t  testing.TB
	mu sync.Mutex
}

// Start runs a provider until the test ends.
func Start(t testing.TB) *Provider {
	server, err := mockoidc.NewServer(nil)
	require.NoError(t, err)
	p := &Provider{MockOIDC: server, t: t}
	require.NoError(t, server.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			p.mu.Lock() // mockoidc is not safe for concurrent use
			defer p.mu.Unlock()
			if p.Requests.Add(1); p.Down.Load() {
				http.Error(w, "down", http.StatusServiceUnavailable)
				return
			}
			next.ServeHTTP(w, r)
		})
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, server.Start(listener, nil))
	t.Cleanup(func() { server.Server.Close() })
	return p
}

// Settings trusts the provider. The groups "admins" and "leads" give roles, and "team-" starts a team.
func (p *Provider) Settings() config.OIDC {
	return config.OIDC{
		Issuer: p.Issuer(), ClientID: p.ClientID, PublicClientSecret: p.ClientSecret, Scopes: []string{"openid", "email", "groups"},
		UserClaim: "email", SubjectClaim: "sub", RolesClaim: "roles", GroupsClaim: "groups", TeamPrefix: "team-", AdminGroups: []string{"admins"}, LeadGroups: []string{"leads"},
	}
}

// Expect says who signs in next.
func (p *Provider) Expect(email string, groups ...string) {
	p.QueueUser(&mockoidc.MockUser{Subject: email, Email: email, EmailVerified: true, Groups: groups})
}

// Issue returns an ID token that lasts an hour from now. The claims are laid over those of alice@example.com.
func (p *Provider) Issue(now time.Time, claims jwt.MapClaims) string {
	all := jwt.MapClaims{"iss": p.Issuer(), "aud": p.ClientID, "sub": "1", "email": "alice@example.com", "iat": now.Unix(), "exp": now.Add(time.Hour).Unix()}
	maps.Copy(all, claims)
	p.mu.Lock()
	defer p.mu.Unlock()
	token, err := p.Keypair.SignJWT(all)
	require.NoError(p.t, err)
	return token
}

// Rotate replaces the signing key.
func (p *Provider) Rotate() {
	keys, err := mockoidc.RandomKeypair(2048)
	require.NoError(p.t, err)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Keypair = keys
}
