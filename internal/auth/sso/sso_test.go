package sso_test

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/auth/sso"
	"github.com/chronicle/chronicle/internal/auth/sso/ssotest"
)

func TestGroupsBecomeRolesAndTeams(t *testing.T) {
	idp := ssotest.Start(t)
	settings := idp.Settings()
	settings.Audiences = []string{"web"}
	p := sso.New(settings, time.Now)
	for _, c := range []struct {
		claims jwt.MapClaims
		role   chroniclev1.Role
		teams  []string
	}{
		{jwt.MapClaims{}, chroniclev1.Role_ROLE_MEMBER, nil},
		{jwt.MapClaims{"groups": "leads", "aud": []string{"other", "web"}}, chroniclev1.Role_ROLE_LEAD, nil},
		{jwt.MapClaims{"groups": []any{"team-web", "leads", "admins", 7, "team-", "team-pay", "team-web"}}, chroniclev1.Role_ROLE_ADMIN, []string{"pay", "web"}},
	} {
		person, err := p.Verify(t.Context(), idp.Issue(time.Now(), c.claims))
		require.NoError(t, err)
		assert.Equal(t, "alice@example.com", person.Token.GetUser())
		assert.Equal(t, c.role, person.Token.GetRole())
		assert.Equal(t, c.teams, person.Token.GetTeams())
	}
}

func TestBadTokensAreRefusedWithASafeMessage(t *testing.T) {
	idp := ssotest.Start(t)
	p, now := sso.New(idp.Settings(), time.Now), time.Now()
	good := strings.Split(idp.Issue(now, nil), ".")
	other := strings.Split(idp.Issue(now, jwt.MapClaims{"email": "root@example.com"}), ".")
	symmetric, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"iss": idp.Issuer(), "aud": idp.ClientID}).SignedString([]byte(idp.ClientSecret))
	require.NoError(t, err)
	const invalid, nameless = "the token is not valid", "the token has no usable email claim"
	for name, c := range map[string][2]string{
		"expired":           {idp.Issue(now.Add(-2*time.Hour), nil), "the token has expired"},
		"not yet valid":     {idp.Issue(now, jwt.MapClaims{"nbf": now.Add(time.Hour).Unix()}), invalid},
		"unsigned":          {base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + good[1] + ".", invalid},
		"altered":           {good[0] + "." + other[1] + "." + good[2], invalid},
		"symmetric":         {symmetric, invalid},
		"wrong issuer":      {idp.Issue(now, jwt.MapClaims{"iss": "https://id.example.com"}), invalid},
		"wrong audience":    {idp.Issue(now, jwt.MapClaims{"aud": "another-app"}), invalid},
		"nonsense":          {"nonsense", invalid},
		"no owner":          {idp.Issue(now, jwt.MapClaims{"email": nil}), nameless},
		"no subject":        {idp.Issue(now, jwt.MapClaims{"sub": nil}), "the token has no usable sub claim"},
		"a service account": {idp.Issue(now, jwt.MapClaims{"email": auth.ServicePrefix + "ci"}), nameless},
		"unverified":        {idp.Issue(now, jwt.MapClaims{"email_verified": false}), "the identity provider has not verified the email address"},
	} {
		_, err := p.Verify(t.Context(), c[0])
		assert.Equal(t, codes.Unauthenticated, status.Code(err), name)
		assert.Equal(t, c[1], status.Convert(err).Message(), name)
	}
	assert.EqualValues(t, 2, idp.Requests.Load(), "bad tokens do not become requests to the provider")
}

func TestRotationAndOutage(t *testing.T) {
	idp := ssotest.Start(t)
	now := time.Now()
	p := sso.New(idp.Settings(), func() time.Time { return now })
	after := func(d time.Duration, token string) codes.Code {
		now = now.Add(d)
		_, err := p.Verify(t.Context(), token)
		return status.Code(err)
	}
	first := idp.Issue(now, nil)

	idp.Down.Store(true)
	assert.Equal(t, codes.Unavailable, after(0, first), "down from the start")
	idp.Down.Store(false)
	assert.Equal(t, codes.OK, after(time.Minute, first))

	idp.Rotate()
	second := idp.Issue(now, nil)
	idp.Down.Store(true)
	assert.Equal(t, codes.OK, after(20*time.Minute, first), "known keys outlast an outage")
	assert.Equal(t, codes.Unavailable, after(time.Minute, second), "an unknown key may be a good one")
	idp.Down.Store(false)
	assert.Equal(t, codes.OK, after(time.Minute, second))
	assert.Equal(t, codes.Unauthenticated, after(0, first))

	idp.Rotate()
	assert.Equal(t, codes.Unauthenticated, after(20*time.Minute, second), "a withdrawn key stops working by itself")
}

func TestFlow(t *testing.T) {
	idp := ssotest.Start(t)
	p := sso.New(idp.Settings(), time.Now)
	browser := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	begin := func() (sso.Flow, url.Values) {
		flow, page, err := p.Begin(t.Context(), "http://127.0.0.1/callback")
		require.NoError(t, err)
		require.Contains(t, page, "code_challenge_method=S256")
		response, err := browser.Get(page)
		require.NoError(t, err)
		defer response.Body.Close()
		back, err := response.Location()
		require.NoError(t, err)
		return flow, back.Query()
	}
	for fault, spoil := range map[string]func(*sso.Flow){
		"answer belongs to another": func(f *sso.Flow) { f.State = "x" },
		"token belongs to another":  func(f *sso.Flow) { f.Nonce = "x" },
		"invalid_grant":             func(f *sso.Flow) { f.Verifier = "x" },
	} {
		flow, answer := begin()
		spoil(&flow)
		_, err := p.Finish(t.Context(), flow, answer)
		assert.ErrorContains(t, err, fault)
	}

	flow, answer := begin()
	tokens, err := p.Finish(t.Context(), flow, answer)
	require.NoError(t, err)
	tokens, err = p.Refresh(t.Context(), tokens)
	require.NoError(t, err)
	_, err = p.Verify(t.Context(), tokens.ID)
	require.NoError(t, err)

	idp.QueueError(&mockoidc.ServerError{Code: http.StatusBadRequest, Error: mockoidc.InvalidGrant})
	_, err = p.Refresh(t.Context(), tokens)
	require.ErrorContains(t, err, "refused")
	idp.Down.Store(true)
	_, err = p.Refresh(t.Context(), tokens)
	assert.ErrorIs(t, err, sso.ErrUnreachable)
}
