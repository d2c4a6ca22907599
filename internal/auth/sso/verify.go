package sso

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"google.golang.org/grpc/codes"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/rpc"
)

// Verify returns who an ID token stands for. Its errors are those of an auth.Verifier. It knows
// nothing of accounts or revocation, which the search service adds.
func (p *Provider) Verify(ctx context.Context, token string) (Person, error) {
	verified, err := p.verify(ctx, token)
	switch {
	case errors.Is(err, ErrUnreachable):
		return Person{}, rpc.Hide(err, codes.Unavailable, "the identity provider cannot be reached; try again")
	case errors.As(err, new(*oidc.TokenExpiredError)):
		return Person{}, auth.ErrExpired
	case err != nil:
		return Person{}, auth.ErrInvalid
	}
	return p.personOf(verified)
}

func (p *Provider) verify(ctx context.Context, token string) (*oidc.IDToken, error) {
	if strings.Count(token, ".") != 2 {
		return nil, auth.ErrInvalid
	}
	d, err := p.discover(ctx)
	if err != nil {
		return nil, err
	}
	signature := &signatureCheck{provider: p, address: d.Keys}
	rules := &oidc.Config{SkipClientIDCheck: true, SupportedSigningAlgs: d.Algorithms, Now: p.now}
	verified, err := oidc.NewVerifier(p.settings.Issuer, signature, rules).Verify(ctx, token)
	if err != nil {
		return nil, errors.Join(err, signature.outage)
	}
	if !overlap(verified.Audience, append([]string{p.settings.ClientID}, p.settings.Audiences...)) || verified.IssuedAt.IsZero() {
		return nil, auth.ErrInvalid
	}
	return verified, nil
}

// A signatureCheck is the oidc.KeySet for one token. It keeps the error that go-oidc would flatten.
type signatureCheck struct {
	provider *Provider
	address  string
	outage   error
}

func (c *signatureCheck) VerifySignature(ctx context.Context, token string) (payload []byte, err error) {
	for _, missing := range []bool{false, true} {
		var set oidc.StaticKeySet
		set.PublicKeys, c.outage = c.provider.signingKeys(ctx, c.address, missing)
		if payload, err = set.VerifySignature(ctx, token); err == nil {
			c.outage = nil
			break
		}
	}
	return payload, err
}

// overlap reports whether any value is in a setting's list, whose items may have spaces around them.
func overlap(values, setting []string) bool {
	return slices.ContainsFunc(setting, func(item string) bool { return item != "" && slices.Contains(values, strings.TrimSpace(item)) })
}
