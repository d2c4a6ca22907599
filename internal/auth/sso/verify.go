package sso

import (
	"context"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/rpc"
)

// Verify implements auth.Verifier for ID tokens. Someone in none of the groups that may use Chronicle
// has no role. Verify knows nothing of revocation, which the search service adds.
func (p *Provider) Verify(ctx context.Context, token string) (auth.Caller, error) {
	verified, err := p.verify(ctx, token)
	switch {
	case errors.Is(err, ErrUnreachable):
		return auth.Caller{}, rpc.Hide(err, codes.Unavailable, "the identity provider cannot be reached; try again")
	case errors.As(err, new(*oidc.TokenExpiredError)):
		return auth.Caller{}, auth.ErrExpired
	case err != nil:
		return auth.Caller{}, auth.ErrInvalid
	}
	return p.callerOf(verified)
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

func (p *Provider) callerOf(verified *oidc.IDToken) (auth.Caller, error) {
	var claims map[string]any
	if verified.Claims(&claims) != nil {
		return auth.Caller{}, auth.ErrInvalid
	}
	s := p.settings
	user, _ := claims[s.UserClaim].(string)
	if !auth.ValidName(user) || user == auth.LocalUser || strings.HasPrefix(user, auth.ServicePrefix) {
		return auth.Caller{}, status.Errorf(codes.Unauthenticated, "the token has no usable %s claim", s.UserClaim)
	}
	if confirmed := claims["email_verified"]; s.UserClaim == "email" && (confirmed == false || confirmed == "false") {
		return auth.Caller{}, status.Error(codes.Unauthenticated, "the identity provider has not verified the email address")
	}
	token := &chroniclev1.Token{
		Id: idOf(claims), Kind: chroniclev1.TokenKind_TOKEN_KIND_SIGN_IN, User: user, Scopes: auth.AllScopes,
		CreateTime: timestamppb.New(verified.IssuedAt), ExpireTime: timestamppb.New(verified.Expiry),
	}
	groups := stringsIn(claims[s.GroupsClaim])
	switch {
	case overlap(groups, s.AdminGroups):
		token.Role = chroniclev1.Role_ROLE_ADMIN
	case overlap(groups, s.LeadGroups):
		token.Role = chroniclev1.Role_ROLE_LEAD
	case overlap(groups, s.MemberGroups) || len(s.MemberGroups) == 0:
		token.Role = chroniclev1.Role_ROLE_MEMBER
	}
	for _, group := range groups {
		if team, ok := strings.CutPrefix(group, s.TeamPrefix); ok && auth.ValidName(team) {
			token.Teams = append(token.Teams, team)
		}
	}
	token.Teams = slices.Compact(slices.Sorted(slices.Values(token.GetTeams())))
	return auth.CallerOf(token), nil
}

// idOf names a token by its claims and not its text, of which a signature can have several spellings.
func idOf(claims map[string]any) string {
	encoded, _ := json.Marshal(claims) // they were decoded from JSON
	sum := sha256.Sum256(encoded)
	return base32.StdEncoding.EncodeToString(sum[:])[:26]
}

// stringsIn reads a claim that is a list of strings or, as some providers write a list of one, a string.
func stringsIn(claim any) (values []string) {
	list, ok := claim.([]any)
	if !ok {
		list = []any{claim}
	}
	for _, item := range list {
		if value, ok := item.(string); ok {
			values = append(values, value)
		}
	}
	return values
}

// overlap reports whether any value is in a setting's list, whose items may have spaces around them.
func overlap(values, setting []string) bool {
	return slices.ContainsFunc(setting, func(item string) bool { return item != "" && slices.Contains(values, strings.TrimSpace(item)) })
}
