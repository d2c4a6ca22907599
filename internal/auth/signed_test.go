package auth

import (
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestSignedTokens(t *testing.T) {
	now := time.Now()
	signer := Signer{Secret: "new", Previous: "old", Now: func() time.Time { return now }}
	sign := func(secret string, lifetime time.Duration) string {
		token, err := Signer{Secret: secret, Now: signer.Now}.Sign(Caller{User: "alice", Role: chroniclev1.Role_ROLE_LEAD}, lifetime)
		require.NoError(t, err)
		return token
	}
	unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, jwt.MapClaims{
		"iss": issuer, "sub": "alice", "jti": "A", "iat": now.Unix(), "exp": now.Add(time.Hour).Unix(),
	}).SignedString(jwt.UnsafeAllowNoneSignatureType)
	require.NoError(t, err)
	for token, want := range map[string]error{
		sign("new", time.Hour): nil, sign("old", time.Hour): nil, sign("new", -time.Hour): ErrExpired,
		sign("other", time.Hour): ErrInvalid, sign("other", -time.Hour): ErrInvalid, TokenPrefix + unsigned: ErrInvalid, "": ErrNoToken,
	} {
		_, err := signer.Verify(t.Context(), token)
		assert.Equal(t, want, err)
	}
	_, err = Signer{Now: signer.Now}.Verify(t.Context(), sign("", time.Hour))
	assert.Equal(t, ErrInvalid, err, "a server that has only single sign-on takes no signed token")

	for _, name := range []string{"", " alice", "alice\n", "a\x00b", "\xff", strings.Repeat("a", 257)} {
		_, err := signer.Sign(Caller{User: name}, time.Hour)
		assert.Error(t, err, "%q", name)
	}
}
