package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// TokenPrefix starts every token of ours, so that secret filters, ours included, can spot one.
const TokenPrefix = "chr_"

const issuer = "chronicle"

// A Signer issues and verifies tokens with the secret that the services share, so an operator can
// create one with no server running.
type Signer struct {
	// Secret signs new tokens. Those signed with Previous, if it is set, still verify.
	Secret, Previous string
	Now              func() time.Time
}

type claims struct {
	jwt.RegisteredClaims
	Role   chroniclev1.Role    `json:"role"`
	Teams  []string            `json:"teams,omitempty"`
	Scopes []chroniclev1.Scope `json:"scopes"`
}

// Sign returns a token that stands for the caller for so long.
func (s Signer) Sign(caller Caller, lifetime time.Duration) (string, error) {
	if !ValidName(caller.User) {
		return "", fmt.Errorf("%q cannot be a user's name", caller.User)
	}
	now := s.Now()
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{
			Issuer: issuer, Subject: caller.User, ID: rand.Text(),
			IssuedAt: jwt.NewNumericDate(now), ExpiresAt: jwt.NewNumericDate(now.Add(lifetime)),
		},
		Role: caller.Role, Teams: caller.Teams, Scopes: caller.Scopes,
	}).SignedString([]byte(s.Secret))
	return TokenPrefix + token, err
}

// Verify implements Verifier. It knows nothing of revocation, which the search service adds.
func (s Signer) Verify(_ context.Context, token string) (Caller, error) {
	if token == "" {
		return Caller{}, ErrNoToken
	}
	keys := jwt.VerificationKeySet{Keys: []jwt.VerificationKey{[]byte(s.Secret)}}
	if s.Previous != "" {
		keys.Keys = append(keys.Keys, []byte(s.Previous))
	}
	var c claims
	_, err := jwt.ParseWithClaims(strings.TrimPrefix(token, TokenPrefix), &c, func(*jwt.Token) (any, error) { return keys, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithIssuer(issuer),
		jwt.WithExpirationRequired(), jwt.WithStrictDecoding(), jwt.WithTimeFunc(s.Now))
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return Caller{}, ErrExpired
	case err != nil || s.Secret == "" || !ValidName(c.Subject) || c.ID == "" || c.IssuedAt == nil:
		return Caller{}, ErrInvalid
	}
	return CallerOf(&chroniclev1.Token{
		Id: c.ID, Kind: chroniclev1.TokenKind_TOKEN_KIND_BOOTSTRAP, User: c.Subject, Role: c.Role, Teams: c.Teams, Scopes: c.Scopes,
		CreateTime: timestamppb.New(c.IssuedAt.Time), ExpireTime: timestamppb.New(c.ExpiresAt.Time),
	}), nil
}
