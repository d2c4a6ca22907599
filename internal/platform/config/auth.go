package config

import (
	"net"
	"net/url"
	"slices"
	"strings"
)

// Auth is how callers are recognised, and how long what they leave behind is kept.
type Auth struct {
	Secret         Secret `yaml:"secret"`
	PreviousSecret Secret `yaml:"previous_secret"`
	IngestSecret   Secret `yaml:"ingest_secret"`
	OIDC           OIDC   `yaml:"oidc" envPrefix:"OIDC_"`
	// RetentionDays and AuditRetentionDays are zero to keep for ever.
	RetentionDays      int `yaml:"retention_days"`
	AuditRetentionDays int `yaml:"audit_retention_days"`
}

// OIDC is the organisation's identity provider. With no issuer, there is none.
type OIDC struct {
	Issuer   string `yaml:"issuer"`
	ClientID string `yaml:"client_id"`
	// PublicClientSecret is given to anyone who asks how to sign in.
	PublicClientSecret string `yaml:"public_client_secret"`
	// Audiences is the other clients whose ID tokens are accepted.
	Audiences      []string `yaml:"audiences"`
	Scopes         []string `yaml:"scopes"`
	UserClaim      string   `yaml:"user_claim"`
	SubjectClaim   string   `yaml:"subject_claim"`
	RolesClaim     string   `yaml:"roles_claim"`
	GroupsClaim    string   `yaml:"groups_claim"`
	TeamPrefix     string   `yaml:"team_prefix"`
	MemberGroups   []string `yaml:"member_groups"`
	LeadGroups     []string `yaml:"lead_groups"`
	AdminGroups    []string `yaml:"admin_groups"`
	AllowedDomains []string `yaml:"allowed_domains"`
}

const googleIssuer = "accounts.google.com"

// publicIssuers are those at which anyone can get an account, as hosts or the starts of paths.
var publicIssuers = []string{
	googleIssuer, "appleid.apple.com", "gitlab.com", "codeberg.org", "huggingface.co", "orcid.org", "slack.com",
	"www.facebook.com", "www.linkedin.com", "login.salesforce.com", "login.live.com",
	"login.microsoftonline.com/common", "login.microsoftonline.com/organizations", "login.microsoftonline.com/consumers",
	"login.microsoftonline.com/9188040d-6c67-4c5b-b112-36a304b66dad", // the tenant of personal accounts
}

func (o OIDC) isAt(place string) bool {
	return strings.HasPrefix(strings.ToLower(o.Issuer)+"/", "https://"+place+"/")
}

// IsGoogle reports whether the provider is Google.
func (o OIDC) IsGoogle() bool { return o.isAt(googleIssuer) }

// IsPublic reports whether the provider is one that is known to sign in people from outside the organisation.
func (o OIDC) IsPublic() bool { return slices.ContainsFunc(publicIssuers, o.isAt) }

// Enabled reports whether callers need a token.
func (a Auth) Enabled() bool { return a.Secret != "" || a.OIDC.Issuer != "" }

const (
	shortestSecret   = 32
	longestRetention = 36_500
)

func defaultAuth() Auth {
	return Auth{
		OIDC: OIDC{
			Scopes:    []string{"openid", "email", "profile", "offline_access"},
			UserClaim: "email", SubjectClaim: "sub", GroupsClaim: "groups", RolesClaim: "roles",
		},
		AuditRetentionDays: 400,
	}
}

func (a Auth) validate(v *faults) {
	v.check(a.Secret == "" || len(a.Secret) >= shortestSecret, "auth.secret", "must be at least %d characters; try `openssl rand -hex 32`", shortestSecret)
	v.check(a.PreviousSecret == "" || len(a.PreviousSecret) >= shortestSecret, "auth.previous_secret", "must be at least %d characters", shortestSecret)
	v.check(a.IngestSecret == "" || len(a.IngestSecret) >= shortestSecret, "auth.ingest_secret", "must be at least %d characters", shortestSecret)
	v.check(a.RetentionDays >= 0 && a.RetentionDays <= longestRetention, "auth.retention_days", "must be from 0 to %d", longestRetention)
	v.check(a.AuditRetentionDays >= 0 && a.AuditRetentionDays <= longestRetention, "auth.audit_retention_days", "must be from 0 to %d", longestRetention)
	v.check(a.RetentionDays == 0 || a.Enabled(), "auth.retention_days", "is for a server with authentication")
	if o := a.OIDC; o.Issuer != "" || o.ClientID != "" {
		v.check(Protected(o.Issuer), "auth.oidc.issuer", "must be an https URL")
		v.check(o.ClientID != "", "auth.oidc.client_id", "must be set with auth.oidc.issuer")
		v.check(o.UserClaim != "", "auth.oidc.user_claim", "must name a claim")
		v.check(o.SubjectClaim != "", "auth.oidc.subject_claim", "must name a claim")
		v.check(!o.IsPublic() || len(o.AllowedDomains)+len(o.MemberGroups) > 0, "auth.oidc.allowed_domains",
			"or auth.oidc.member_groups must say who may sign in, since anyone can get an account at %s", o.Issuer)
		for _, domain := range o.AllowedDomains {
			v.check(strings.TrimSpace(domain) != "" && !strings.ContainsAny(domain, "@*/"), "auth.oidc.allowed_domains", "must list domains such as example.com, not %q", domain)
		}
		v.check(slices.Contains(o.Scopes, "openid"), "auth.oidc.scopes", "must include openid")
	}
}

// Protected reports whether a URL is fit for credentials: it is https, or http to this machine.
func Protected(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	return u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}
