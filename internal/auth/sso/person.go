package sso

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
)

// A Person is what an ID token says of someone.
type Person struct {
	Identity *chroniclev1.Identity
	// Token has the name that they claim, which their account need not have, and all their rights.
	// Someone in none of the groups that may use Chronicle has no role.
	Token *chroniclev1.Token
	// FromGroups is the rights that their groups alone give. It is nil if the provider left the groups out.
	FromGroups *Rights
}

// Rights is a role and teams.
type Rights struct {
	Role  chroniclev1.Role
	Teams []string
}

type claims map[string]any

func (c claims) text(name string) string {
	value, _ := c[name].(string)
	return value
}

// is compares a boolean claim, which some providers write as a string.
func (c claims) is(name, want string) bool {
	if value, ok := c[name].(bool); ok {
		return value == (want == "true")
	}
	return c[name] == want
}

// list reads a claim that is a list of strings or, as some providers write a list of one, a string.
func (c claims) list(name string) (values []string) {
	items, ok := c[name].([]any)
	if !ok {
		items = []any{c[name]}
	}
	for _, item := range items {
		if value, ok := item.(string); ok {
			values = append(values, value)
		}
	}
	return values
}

// leftOut reports whether a claim was too large for the token. The provider then points to where
// it could be fetched, or only says that there is one.
func (c claims) leftOut(name string) bool {
	elsewhere, _ := c["_claim_names"].(map[string]any)
	return c[name] == nil && (elsewhere[name] != nil || c.is("has"+name, "true"))
}

// id names a token by its claims and not its text, of which a signature can have several spellings.
func (c claims) id() string {
	encoded, _ := json.Marshal(c) // they were decoded from JSON
	sum := sha256.Sum256(encoded)
	return base32.StdEncoding.EncodeToString(sum[:])[:26]
}

func (p *Provider) personOf(verified *oidc.IDToken) (Person, error) {
	var c claims
	if verified.Claims(&c) != nil {
		return Person{}, auth.ErrInvalid
	}
	s := p.settings
	user, subject := c.text(s.UserClaim), c.text(s.SubjectClaim)
	switch {
	case !auth.ValidName(user) || user == auth.LocalUser || strings.HasPrefix(user, auth.ServicePrefix):
		return Person{}, status.Errorf(codes.Unauthenticated, "the token has no usable %s claim", s.UserClaim)
	case !auth.ValidName(subject):
		return Person{}, status.Errorf(codes.Unauthenticated, "the token has no usable %s claim", s.SubjectClaim)
	case s.UserClaim == "email" && c.is("email_verified", "false"):
		return Person{}, status.Error(codes.Unauthenticated, "the identity provider has not verified the email address")
	case len(s.AllowedDomains) > 0 && !p.inAllowedDomain(c):
		return Person{}, status.Error(codes.PermissionDenied, "your account is in none of the domains that may use Chronicle")
	}
	groups, appRoles := c.list(s.GroupsClaim), c.list(s.RolesClaim)
	fromGroups := Rights{Role: p.roleOf(groups), Teams: p.teamsOf(groups)}
	person := Person{Identity: &chroniclev1.Identity{Issuer: s.Issuer, Subject: subject}, Token: &chroniclev1.Token{
		Id: c.id(), Kind: chroniclev1.TokenKind_TOKEN_KIND_SIGN_IN, User: user, Scopes: auth.AllScopes,
		Role: max(fromGroups.Role, p.roleOf(appRoles)), Teams: fromGroups.Teams,
		CreateTime: timestamppb.New(verified.IssuedAt), ExpireTime: timestamppb.New(verified.Expiry),
	}}
	if s.TeamPrefix != "" { // without one, every app role would be a team
		person.Token.Teams = p.teamsOf(append(groups, appRoles...))
	}
	if !c.leftOut(s.GroupsClaim) {
		person.FromGroups = &fromGroups
	}
	return person, nil
}

func (p *Provider) inAllowedDomain(c claims) bool {
	address := c.text("email")
	domain := address[strings.LastIndex(address, "@")+1:]
	switch {
	case p.settings.IsGoogle():
		// A personal Google account can have an address at any domain. Only the organisation's own have this claim.
		domain = c.text("hd")
	case !strings.Contains(address, "@"), c.is("email_verified", "false"), p.settings.IsPublic() && !c.is("email_verified", "true"):
		return false
	}
	return slices.ContainsFunc(p.settings.AllowedDomains, func(allowed string) bool {
		// The lengths differ where Unicode would fold another letter into an ASCII one.
		allowed = strings.TrimSpace(allowed)
		return len(allowed) == len(domain) && strings.EqualFold(allowed, domain)
	})
}

// roleOf returns the role that some groups or app roles give.
func (p *Provider) roleOf(names []string) chroniclev1.Role {
	switch s := p.settings; {
	case overlap(names, s.AdminGroups):
		return chroniclev1.Role_ROLE_ADMIN
	case overlap(names, s.LeadGroups):
		return chroniclev1.Role_ROLE_LEAD
	case overlap(names, s.MemberGroups) || len(s.MemberGroups) == 0:
		return chroniclev1.Role_ROLE_MEMBER
	}
	return chroniclev1.Role_ROLE_UNSPECIFIED
}

func (p *Provider) teamsOf(names []string) (teams []string) {
	for _, name := range names {
		if team, ok := strings.CutPrefix(name, p.settings.TeamPrefix); ok && auth.ValidName(team) {
			teams = append(teams, team)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(teams)))
}
