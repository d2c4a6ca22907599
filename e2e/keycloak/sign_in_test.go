package keycloak

import (
	"bufio"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/login"
	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

// signIn runs `login`, and is the person who opens the page that it prints.
func signIn(t *testing.T, l *cluster.Laptop, name string, args ...string) (said string, err error) {
	command := l.Command(append([]string{"login", "--yes"}, args...)...)
	stderr, err := command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	defer command.Process.Kill() //nolint:errcheck // it has ended, unless the test has failed
	for lines := bufio.NewScanner(stderr); lines.Scan(); said += lines.Text() + "\n" {
		if strings.HasPrefix(lines.Text(), "http://127.0.0.1:") {
			_, page := visit(t, lines.Text(), name)
			require.Regexp(t, "You can close this page|Device Login Successful", page)
		}
	}
	return said, command.Wait()
}

func TestAnOrganisationOnKeycloak(t *testing.T) {
	idp := startProvider(t)
	c := cluster.Start(t, cluster.Options{Replicas: 2, Env: []string{
		"CHRONICLE_AUTH_OIDC_ISSUER=" + idp.url + "/realms/acme", "CHRONICLE_AUTH_OIDC_CLIENT_ID=chronicle",
		"CHRONICLE_AUTH_OIDC_TEAM_PREFIX=team-", "CHRONICLE_AUTH_OIDC_ADMIN_GROUPS=admins", "CHRONICLE_AUTH_OIDC_ALLOWED_DOMAINS=example.com",
	}})
	gateways := []string{c.URL, "http://" + cluster.Serve(t, c.Env, "gateway", "--http", "127.0.0.1:0").Address("http")}
	// everywhere reports whether every gateway's answers pass a test. Their calls take turns among the other replicas.
	everywhere := func(path, token string, test func(cluster.Reply) bool) bool {
		for i := range 8 {
			if !test(cluster.Get(gateways[i%2]+path, token)) {
				return false
			}
		}
		return true
	}
	accepted := func(r cluster.Reply) bool { return r.Status == http.StatusOK }
	refused := func(r cluster.Reply) bool { return r.Status == http.StatusUnauthorized }
	const revocationTime, often = 30 * time.Second, 500 * time.Millisecond

	plan := logtest.Said("the dugong plan")
	alice, bob, root := cluster.NewLaptop(t).Write(plan), cluster.NewLaptop(t, "SSH_CONNECTION=yes"), cluster.NewLaptop(t)
	aliceID, bobID := idp.hire("alice", "team-pay"), idp.hire("bob", "team-pay")
	idp.hire("root", "admins")
	said, err := signIn(t, alice, "alice", c.URL, "--no-browser")
	require.NoError(t, err, said)
	said, err = signIn(t, bob, "bob", gateways[1])
	require.NoError(t, err, said)
	assert.Contains(t, said, "enter the code", "over SSH")
	said, err = signIn(t, root, "root", c.URL, "--device")
	require.NoError(t, err, said)
	assert.Regexp(t, "role +admin", root.Run("whoami"))
	first, err := login.Keeper{Home: filepath.Join(alice.Home, "chronicle"), Server: c.URL}.Load()
	require.NoError(t, err)
	bobsToken := strings.TrimSpace(bob.Run("token", "create"))

	t.Run("unsharing holds at once on every replica", func(t *testing.T) {
		check := func(shared bool) {
			for _, path := range []string{"/v1/search?scope=team&query=dugong", "/v1/standup?scope=team"} {
				assert.True(t, everywhere(path, bobsToken, func(r cluster.Reply) bool { return accepted(r) && strings.Contains(string(r.Body), plan.ID) == shared }), path)
			}
		}
		alice.Run("share", plan.ID, "--with", "team")
		check(true)
		alice.Run("unshare", plan.ID)
		check(false)
	})

	t.Run("revoking and signing out reach every replica", func(t *testing.T) {
		require.True(t, everywhere("/v1/policy", bobsToken, accepted))
		id, _, _ := strings.Cut(strings.TrimPrefix(bobsToken, "chr_"), ".")
		bob.Run("token", "revoke", id)
		assert.Eventually(t, func() bool {
			return everywhere("/v1/policy", bobsToken, refused) && everywhere("/v1/standup", bobsToken, refused)
		}, revocationTime, often)

		browser, page := visit(t, c.URL+"/sign-in/start", "bob")
		assert.Contains(t, page, "bob@example.com")
		site, _ := url.Parse(c.URL)
		var idToken string
		for _, cookie := range browser.Jar.Cookies(site) {
			if strings.HasSuffix(cookie.Name, "-token-0") {
				idToken = cookie.Value
			}
		}
		require.True(t, accepted(cluster.Get(c.URL+"/v1/me", idToken)))
		response, err := browser.PostForm(c.URL+"/sign-out", nil)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		// The token would soon expire anyway, so the refusal must say why.
		assert.Eventually(t, func() bool {
			return everywhere("/v1/me", idToken, func(r cluster.Reply) bool { return strings.Contains(string(r.Body), "revoked") })
		}, tokenLife, often)
	})

	t.Run("an ID token expires, and the laptop renews it", func(t *testing.T) {
		time.Sleep(time.Until(first.SignIn.Tokens.Expiry))
		assert.True(t, everywhere("/v1/sessions", first.Bearer(), refused))
		assert.Contains(t, alice.Run("whoami"), "alice@example.com")
	})

	t.Run("a new subject with an old address needs rebinding", func(t *testing.T) {
		idp.admin(http.MethodDelete, "/acme/users/"+aliceID, "")
		subject, laptop := idp.hire("alice", "team-pay"), cluster.NewLaptop(t)
		said, err := signIn(t, laptop, "alice", c.URL, "--no-browser")
		require.Error(t, err)
		assert.Contains(t, said, subject)
		root.Run("admin", "rebind", "alice@example.com", "--subject", subject, "--yes")
		time.Sleep(time.Second) // a token's time is in whole seconds, and must be after the rebinding
		said, err = signIn(t, laptop, "alice", c.URL, "--no-browser")
		require.NoError(t, err, said)
		assert.Equal(t, []string{plan.ID}, laptop.Found("dugong"))
	})

	t.Run("logout and the provider both end a refresh token", func(t *testing.T) {
		credentials := filepath.Join(root.Home, "chronicle", "credentials.json")
		copied, err := os.ReadFile(credentials)
		require.NoError(t, err)
		root.Run("logout")
		require.NoError(t, os.WriteFile(credentials, copied, 0o600))
		idp.admin(http.MethodPut, "/acme/users/"+bobID, `{"enabled": false}`)
		for _, laptop := range []*cluster.Laptop{root, bob} {
			assert.Eventually(t, func() bool {
				_, stderr, _ := laptop.Try("whoami")
				return strings.Contains(stderr, "your sign-in has ended")
			}, 2*tokenLife, time.Second)
		}
	})
}
