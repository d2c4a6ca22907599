// Package sso is single sign-on through OpenID Connect: the sign-in itself, for the CLI or a web
// page, and the checking of the ID tokens that it gives.
package sso

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/chronicle/chronicle/internal/platform/config"
)

// ErrUnreachable means that the provider did not answer, and that a retry may work.
var ErrUnreachable = errors.New("the identity provider cannot be reached")

const (
	requestTimeout = 10 * time.Second
	// retryAfter is how long a failure to reach the provider is taken to last.
	retryAfter = 2 * time.Second
)

// A Provider is an identity provider. It is first contacted when it is first needed, so a service
// starts even while it is down.
type Provider struct {
	settings config.OIDC
	now      func() time.Time
	client   *http.Client
	keys     keySet

	mu         sync.Mutex
	discovered *discovery
	failure    error
	failedAt   time.Time
}

// A discovery is what a provider says of itself.
type discovery struct {
	Authorization string   `json:"authorization_endpoint"`
	Token         string   `json:"token_endpoint"`
	Device        string   `json:"device_authorization_endpoint"`
	Scopes        []string `json:"scopes_supported"`
	Revocation    string   `json:"revocation_endpoint"`
	Keys          string   `json:"jwks_uri"`
	Algorithms    []string `json:"id_token_signing_alg_values_supported"`
}

// New returns the provider that the settings describe.
func New(settings config.OIDC, now func() time.Time) *Provider {
	return &Provider{settings: settings, now: now, client: &http.Client{Timeout: requestTimeout, Transport: protected{}}}
}

// protected refuses plain HTTP, wherever a provider's document or a redirect points.
type protected struct{}

func (protected) RoundTrip(r *http.Request) (*http.Response, error) {
	if !config.Protected(r.URL.String()) {
		return nil, errors.New("the address is not https")
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (p *Provider) discover(ctx context.Context) (*discovery, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.discovered != nil || p.now().Sub(p.failedAt) < retryAfter {
		return p.discovered, p.failure
	}
	var d discovery
	found, err := oidc.NewProvider(oidc.ClientContext(context.WithoutCancel(ctx), p.client), p.settings.Issuer)
	if err == nil {
		err = found.Claims(&d)
	}
	if err != nil {
		p.failure, p.failedAt = fmt.Errorf("%w: %w", ErrUnreachable, err), p.now()
		return nil, p.failure
	}
	p.discovered, p.failure = &d, nil
	return p.discovered, nil
}
