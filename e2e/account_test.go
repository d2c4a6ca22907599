package e2e

import (
	"bufio"
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth/sso/ssotest"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

// signIn runs `login`, and is the browser that follows the page which it prints.
func signIn(t *testing.T, l *cluster.Laptop, args ...string) (string, error) {
	var out bytes.Buffer
	command := l.Command(append([]string{"login", "--no-browser"}, args...)...)
	command.Stdout = &out
	stderr, err := command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	var said string
	for lines := bufio.NewScanner(stderr); lines.Scan(); said += lines.Text() + "\n" {
		if strings.HasPrefix(lines.Text(), "http://127.0.0.1:") {
			assert.Equal(t, http.StatusOK, cluster.Get(lines.Text(), "").Status)
		}
	}
	err = command.Wait()
	return out.String() + said, err
}

func runWithInput(t *testing.T, l *cluster.Laptop, input string, args ...string) {
	command := l.Command(args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	require.NoError(t, err, string(output))
}

func TestAnOrganisationFromSignInToErasure(t *testing.T) {
	idp := ssotest.Start(t)
	c := cluster.Start(t, cluster.Options{Replicas: 2, Env: []string{
		"CHRONICLE_AUTH_OIDC_ISSUER=" + idp.Issuer(), "CHRONICLE_AUTH_OIDC_CLIENT_ID=" + idp.ClientID,
		"CHRONICLE_AUTH_OIDC_PUBLIC_CLIENT_SECRET=" + idp.ClientSecret, "CHRONICLE_AUTH_OIDC_SCOPES=openid,email,groups",
		"CHRONICLE_AUTH_OIDC_TEAM_PREFIX=team-", "CHRONICLE_AUTH_OIDC_ADMIN_GROUPS=admins",
	}})
	plan, salaries := logtest.Said("the dugong plan"), logtest.New("acme/hr", "main").Turn("the dugong salaries", "Done.")
	alice, bob, root := cluster.NewLaptop(t).Write(plan, salaries), cluster.NewLaptop(t), cluster.NewLaptop(t)

	idp.Expect("alice@example.com", "team-pay")
	said, err := signIn(t, alice, c.URL)
	require.Error(t, err, "nobody agreed")
	for _, listed := range []string{"2 sessions", "acme/hr", "acme/shop", "Copilot CLI", "--yes"} {
		assert.Contains(t, said, listed)
	}
	_, _, err = alice.Try("sync")
	require.Error(t, err)

	for laptop, who := range map[*cluster.Laptop][]string{alice: {"alice@example.com", "team-pay"}, bob: {"bob@example.com", "team-pay"}, root: {"root@example.com", "admins"}} {
		idp.Expect(who[0], who[1:]...)
		said, err := signIn(t, laptop, c.URL, "--yes")
		require.NoError(t, err, said)
		assert.Contains(t, laptop.Run("whoami"), who[0])
	}
	idp.Expect("alice@example.com", "team-pay")
	said, err = signIn(t, alice)
	require.NoError(t, err, "only the first login asks: %s", said)

	// The token is revoked first, so that its 30 seconds pass while the rest goes on.
	token := strings.TrimSpace(alice.Run("token", "create", "--name", "devbox", "--scope", "read", "--expires", "1d"))
	devbox := cluster.NewLaptop(t)
	runWithInput(t, devbox, "\ufeff"+token+"\r\n", "login", c.URL, "--with-token")
	assert.Contains(t, devbox.Run("whoami"), "alice@example.com")
	runWithInput(t, bob, token, "token", "revoke", "-")
	revokedAt := time.Now()
	assert.Regexp(t, "revoked +devbox", alice.Run("token", "list"))

	assert.Contains(t, alice.Run("share", "--repo", "shop", "--with", "team"), "your sessions in acme/shop with team pay")
	assert.Contains(t, alice.Run("shares"), "acme/shop")
	assert.Contains(t, bob.Run("search", "dugong", "--scope", "team"), "by alice@example.com")
	assert.Equal(t, []string{plan.ID}, bob.Found("dugong", "--scope", "org"))
	assert.Empty(t, root.Found("dugong", "--scope", "org"))
	assert.Contains(t, alice.Run("account", "reads"), "bob@example.com")
	assert.Contains(t, alice.Run("unshare", plan.ID), "You still share your sessions in acme/shop")
	alice.Run("unshare", "--repo", "acme/shop")
	assert.Empty(t, bob.Found("dugong", "--scope", "org"))

	tool := strings.TrimSpace(root.Run("token", "create", "--service-account", "ci", "--scope", "read"))
	me := &chroniclev1.GetCallerResponse{}
	c.Laptop(tool).JSON(me, "whoami")
	assert.True(t, me.GetServiceAccount())
	assert.Contains(t, root.Run("admin", "users"), "service:ci")
	assert.Contains(t, root.Run("admin", "audit", "--action", "unshare", "--since", "1h"), "repository acme/shop with team:pay")

	require.Eventually(t, func() bool {
		for range 4 { // calls take turns among the replicas
			if cluster.Get(c.URL+"/v1/standup", token).Status != http.StatusUnauthorized {
				return false
			}
		}
		return true
	}, 30*time.Second-time.Since(revokedAt), 200*time.Millisecond)

	assert.Contains(t, alice.Run("account", "export"), "the dugong salaries")
	assert.Contains(t, root.Run("admin", "erase", "alice@example.com", "--yes"), "2 sessions")
	assert.NotContains(t, root.Run("admin", "users"), "alice")
	assert.Contains(t, bob.Run("logout"), "Signed out")
	_, stderr, err := bob.Try("whoami")
	require.Error(t, err)
	assert.Contains(t, stderr, "chronicle login")
}
