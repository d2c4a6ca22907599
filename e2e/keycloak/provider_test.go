// Package keycloak tests signing in against a real identity provider, with two replicas of each service.
package keycloak

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

func TestMain(m *testing.M) { os.Exit(cluster.Main(m)) }

const (
	password = "only for this test"
	// tokenLife is long enough for one command on a busy machine, and short enough to wait out.
	tokenLife = 20 * time.Second
)

// realm has Chronicle as docs/security.md says to register it.
var realm = fmt.Sprintf(`{"realm": "acme", "enabled": true, "accessTokenLifespan": %.0f, "oauth2DevicePollingInterval": 1,
	"groups": [{"name": "team-pay"}, {"name": "admins"}],
	"clients": [{
		"clientId": "chronicle", "publicClient": true, "redirectUris": ["http://127.0.0.1/callback", "http://127.0.0.1/sign-in/callback"],
		"attributes": {"pkce.code.challenge.method": "S256", "oauth2.device.authorization.grant.enabled": "true"},
		"protocolMappers": [{"name": "groups", "protocol": "openid-connect", "protocolMapper": "oidc-group-membership-mapper",
			"config": {"claim.name": "groups", "full.path": "false", "id.token.claim": "true"}}]
	}]}`, tokenLife.Seconds())

// A provider is a running Keycloak.
type provider struct {
	t   *testing.T
	url string
}

// startProvider runs the Keycloak that is unpacked in CHRONICLE_TEST_KEYCLOAK, on loopback and in memory.
func startProvider(t *testing.T) *provider {
	home := os.Getenv("CHRONICLE_TEST_KEYCLOAK")
	if home == "" {
		enginetest.Lacking(t, "CHRONICLE_TEST_KEYCLOAK is not set; .ci/run shows where to get it")
	}
	port := fmt.Sprint(cluster.FreePort(t))
	command := exec.Command(filepath.Join(home, "bin", "kc.sh"), "start-dev", "--http-host", "127.0.0.1", "--http-port", port, "--db", "dev-mem")
	command.Env = append(os.Environ(), "KC_BOOTSTRAP_ADMIN_USERNAME=admin", "KC_BOOTSTRAP_ADMIN_PASSWORD="+password, "JAVA_OPTS_APPEND=-XX:TieredStopAtLevel=1")
	command.Stdout, command.Stderr = t.Output(), t.Output()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // the script starts Java as its child
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
	})
	p := &provider{t: t, url: "http://127.0.0.1:" + port}
	require.Eventually(t, func() bool { return p.adminToken() != "" }, 5*time.Minute, time.Second)
	p.admin(http.MethodPost, "", realm)
	return p
}

func (p *provider) adminToken() string {
	form := url.Values{"grant_type": {"password"}, "client_id": {"admin-cli"}, "username": {"admin"}, "password": {password}}
	reply := cluster.Do(http.MethodPost, p.url+"/realms/master/protocol/openid-connect/token", "", []byte(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
	var granted struct {
		Token string `json:"access_token"`
	}
	_ = json.Unmarshal(reply.Body, &granted) // it is not JSON until Keycloak has started
	return granted.Token
}

func (p *provider) admin(method, path, body string) cluster.Reply {
	reply := cluster.Do(method, p.url+"/admin/realms"+path, p.adminToken(), []byte(body))
	require.Equal(p.t, 2, reply.Status/100, "%s", reply.Body)
	return reply
}

// hire creates a person, and returns their subject.
func (p *provider) hire(name, group string) string {
	return filepath.Base(p.admin(http.MethodPost, "/acme/users", fmt.Sprintf(`{
		"username": %[1]q, "firstName": %[1]q, "lastName": %[1]q, "email": "%[1]s@example.com", "emailVerified": true, "enabled": true,
		"groups": [%[2]q], "credentials": [{"type": "password", "value": %[3]q}]}`, name, group, password)).Header.Get("Location"))
}

var (
	providersForm = regexp.MustCompile(`<form [^>]*action="([^"]*/realms/[^"]*)"`)
	hiddenCode    = regexp.MustCompile(`name="code" value="([^"]*)"`)
)

// visit opens a page in a new browser, and fills in each of the provider's forms. It returns the browser and its last page.
func visit(t *testing.T, page, name string) (*http.Client, string) {
	cookies, err := cookiejar.New(nil)
	require.NoError(t, err)
	browser := &http.Client{Jar: cookies}
	response, err := browser.Get(page)
	for forms := 0; ; forms++ {
		require.NoError(t, err)
		body, _ := io.ReadAll(response.Body) // a page that is cut short fails the caller's test of it
		require.NoError(t, response.Body.Close())
		action := providersForm.FindSubmatch(body)
		if action == nil {
			return browser, string(body)
		}
		require.Less(t, forms, 3, "%s", body)
		form := url.Values{"username": {name}, "password": {password}, "accept": {"Yes"}}
		if code := hiddenCode.FindSubmatch(body); code != nil {
			form.Set("code", string(code[1]))
		}
		target, parseErr := response.Request.URL.Parse(html.UnescapeString(string(action[1])))
		require.NoError(t, parseErr)
		response, err = browser.PostForm(target.String(), form)
	}
}
