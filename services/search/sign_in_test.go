package search

import (
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth/sso/ssotest"
	"github.com/chronicle/chronicle/services/search/internal/api/accounts"
)

// withProvider returns a replica that trusts a provider, and a way to sign in there a minute later.
func (o *organisation) withProvider(provider *ssotest.Provider, memberGroups ...string) (*organisation, func(jwt.MapClaims) client) {
	o.settings.OIDC = provider.Settings()
	o.settings.OIDC.MemberGroups = memberGroups
	o = o.replica()
	return o, func(claims jwt.MapClaims) client {
		o.wait(time.Minute)
		return o.with(provider.Issue(o.clock(), claims))
	}
}

func TestAnAccountBelongsToOneSubject(t *testing.T) {
	provider := ssotest.Start(t)
	onBothStores(t, func(t *testing.T, o *organisation) {
		o, signIn := o.withProvider(provider)
		as := func(subject, email string) client { return signIn(jwt.MapClaims{"sub": subject, "email": email}) }
		o.as("Kim@example.com", member).put(session("a", "acme/shop", "the ledger"))
		history := []string{"Kim@example.com/a"}

		assert.Empty(t, as("lookalike", "\u212aim@example.com").found("ledger", ""))
		assert.Equal(t, history, as("first", "kim@example.com").found("ledger", ""), "an account from before is bound at its next sign-in")
		assert.Equal(t, history, as("first", "kim.new@example.com").found("ledger", ""))
		assert.Contains(t, refusal(as("second", "KIM@example.com").me()), `rebind it to your subject, "second"`)

		root := signIn(jwt.MapClaims{"sub": "root", "email": "root@example.com", "groups": "admins"})
		rebind := func(user, subject string) codes.Code {
			return code(root.RebindUser(root.ctx, &chroniclev1.RebindUserRequest{User: user, Subject: subject}))
		}
		token := o.made(as("first", "kim@example.com"), &chroniclev1.CreateTokenRequest{})
		assert.Equal(t, codes.NotFound, rebind("nobody", "second"))
		assert.Equal(t, codes.FailedPrecondition, rebind("Kim@example.com", "root"), "an administrator cannot take it")
		require.Equal(t, codes.OK, rebind("Kim@example.com", "second"))
		assert.Equal(t, codes.Unauthenticated, code(token.me()))
		assert.Equal(t, codes.PermissionDenied, code(as("first", "kim@example.com").me()))
		assert.Equal(t, history, as("second", "kim@example.com").found("ledger", ""))
		assert.Equal(t, "second", must(root.ListUsers(root.ctx, &chroniclev1.ListUsersRequest{})).GetUsers()[0].GetIdentity().GetSubject())
		assert.Equal(t, []string{"root@example.com rebind Kim@example.com"}, root.audited(&chroniclev1.ListAuditEventsRequest{Action: "rebind"}))

		require.Equal(t, codes.OK, rebind("Kim@example.com", ""))
		assert.Equal(t, history, as("third", "kim@example.com").found("ledger", ""))

		must(o.accounts.EraseUser(t.Context(), &chroniclev1.EraseUserRequest{User: "Kim@example.com"}))
		o.wait(2 * accounts.ErasureTime)
		require.NoError(t, o.accounts.FinishErasures(t.Context()))
		assert.Empty(t, as("fourth", "kim@example.com").found("ledger", ""), "erasure frees the name")
	})
}

func TestMissingGroupsAreUnknownAndNotEmpty(t *testing.T) {
	o, signIn := onSQLite(t).withProvider(ssotest.Start(t), "staff")
	tooMany := jwt.MapClaims{
		"_claim_names": jwt.MapClaims{"groups": "src1"}, "_claim_sources": jwt.MapClaims{"src1": jwt.MapClaims{"endpoint": "https://graph.example.com"}},
	}
	assert.Contains(t, refusal(signIn(tooMany).me()), "left your groups out")

	assert.Empty(t, must(signIn(jwt.MapClaims{"groups": []string{"leads", "team-pay"}, "roles": "admins"}).me()).GetToken().GetWarning())
	me := must(signIn(tooMany).me())
	assert.Equal(t, lead, me.GetRole(), "the app role has gone, which is known")
	assert.Equal(t, pay, me.GetTeams())
	assert.Contains(t, me.GetToken().GetWarning(), "until 2026-03-1")

	o.wait(15 * day)
	assert.Equal(t, codes.PermissionDenied, code(signIn(jwt.MapClaims{"hasgroups": true}).me()))
	me = must(signIn(jwt.MapClaims{"hasgroups": true, "roles": []string{"leads", "team-web"}}).me())
	assert.Equal(t, lead, me.GetRole())
	assert.Equal(t, web, me.GetTeams())
}
