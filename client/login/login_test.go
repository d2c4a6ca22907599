package login

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth/sso/ssotest"
	"github.com/chronicle/chronicle/internal/platform/config"
)

func visit(t *testing.T, page string) int {
	response, err := http.Get(page)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestASignInRefreshesItself(t *testing.T) {
	idp := ssotest.Start(t)
	k := Keeper{Home: t.TempDir(), Server: "https://chronicle.example.com/", Now: idp.Now}
	options := &chroniclev1.GetSignInOptionsResponse{Issuer: idp.Issuer(), ClientId: idp.ClientID, PublicClientSecret: idp.ClientSecret, Scopes: []string{"openid"}}
	signIn, err := InBrowser(t.Context(), options, 0, idp.Now, func(page string) {
		address, err := url.Parse(page)
		require.NoError(t, err)
		assert.Equal(t, http.StatusNotFound, visit(t, address.Query().Get("redirect_uri")+"?state=stray&code=x"))
		assert.Equal(t, http.StatusOK, visit(t, page))
	})
	require.NoError(t, err)
	require.NoError(t, k.Save(t.Context(), Credential{User: "alice", SignIn: signIn}))
	if info, err := os.Stat(k.path()); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.EqualValues(t, 0o600, info.Mode().Perm())
	}
	after := func(d time.Duration) (string, codes.Code) {
		idp.FastForward(d)
		token, err := k.Token(t.Context())
		return token, status.Code(err)
	}

	for server, want := range map[string]string{
		"https://chronicle.example.com": signIn.Tokens.ID, "https://other.example.com": "", "http://chronicle.example.com": "", "https://chronicle.example.com:8443": "",
	} {
		token, err := Keeper{Home: k.Home, Server: server, Now: idp.Now}.Token(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, token, server)
	}

	idp.Down.Store(true)
	token, _ := after(9 * time.Minute)
	assert.Equal(t, signIn.Tokens.ID, token, "it is good for another minute")
	_, code := after(2 * time.Minute)
	assert.Equal(t, codes.Unavailable, code)

	idp.Down.Store(false)
	idp.Requests.Store(0)
	var commands errgroup.Group
	for range 4 {
		commands.Go(func() error {
			token, err := k.Token(t.Context())
			assert.NotContains(t, []string{"", signIn.Tokens.ID}, token)
			return err
		})
	}
	require.NoError(t, commands.Wait())
	assert.EqualValues(t, 3, idp.Requests.Load(), "one refresh between them: discovery, token and keys")

	_, code = after(2 * time.Hour)
	assert.Equal(t, codes.Unauthenticated, code)
}

func TestSaveServerKeepsTheOtherSettings(t *testing.T) {
	for text, kept := range map[string]string{
		"": "", "# mine": "# mine", "\ufeff# mine\r\nlog_level: debug\r\n": "log_level: debug", "server:\nlog_level: warn # quiet": "# quiet", "{log_level: warn}": "warn",
	} {
		path := filepath.Join(t.TempDir(), "config.yaml")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		require.NoError(t, SaveServer(path, "https://chronicle.example.com"))
		settings, err := config.Load(path, []string{"CHRONICLE_HOME=" + t.TempDir()})
		require.NoError(t, err, text)
		assert.Equal(t, "https://chronicle.example.com", settings.Server)
		saved, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Contains(t, string(saved), kept)
	}
}
