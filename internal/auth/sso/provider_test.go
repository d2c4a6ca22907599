package sso

import (
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/internal/platform/config"
)

func TestARefreshTokenIsAskedForAsDiscoverySays(t *testing.T) {
	settings, google := config.Default().Auth.OIDC, []string{"openid", "email", "profile"}
	asked := func(settings config.OIDC, supported []string) []string {
		p := New(settings, time.Now)
		p.discovered = &discovery{Authorization: "https://id.example.com/auth", Scopes: supported}
		_, page, err := p.Begin(t.Context(), "http://127.0.0.1/callback")
		require.NoError(t, err)
		address, err := url.Parse(page)
		require.NoError(t, err)
		return []string{address.Query().Get("scope"), address.Query().Get("access_type"), address.Query().Get("prompt")}
	}
	assert.Equal(t, []string{"openid email profile", "offline", "consent"}, asked(settings, google))
	assert.Equal(t, []string{"openid email profile", "", ""}, asked(WithoutRefresh(settings), google))
	assert.Equal(t, []string{"openid email profile offline_access", "", ""}, asked(settings, settings.Scopes))
	assert.Equal(t, []string{"openid email profile offline_access", "", ""}, asked(settings, nil))
}

func TestOnlyAllowedDomainsGetIn(t *testing.T) {
	const google, gitlab, own = "https://accounts.google.com", "https://gitlab.com", "https://id.example.com"
	for _, c := range []struct {
		issuer string
		claims claims
		want   bool
	}{
		{google, claims{"email": "a@example.com", "email_verified": true, "hd": "example.com"}, true},
		{google, claims{"email": "a@example.com", "email_verified": true}, false},
		{gitlab, claims{"email": "a@Example.com", "email_verified": "true"}, true},
		{gitlab, claims{"email": "a@example.com"}, false},
		{own, claims{"email": "a@example.com"}, true},
		{own, claims{"email": "a@example.com@example.org"}, false},
		{own, claims{"email": "a@notexample.com"}, false},
		{own, claims{"email": "example.com"}, false},
	} {
		p := New(config.OIDC{Issuer: c.issuer, AllowedDomains: []string{"example.com"}}, time.Now)
		assert.Equal(t, c.want, p.inAllowedDomain(c.claims), "%s %v", c.issuer, c.claims)
	}
}
