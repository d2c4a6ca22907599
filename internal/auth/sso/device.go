package sso

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/chronicle/chronicle/internal/platform/config"
)

// ErrNoDeviceFlow means that the provider has no device flow, or none for this client.
var ErrNoDeviceFlow = errors.New("the identity provider does not offer sign-in with a code")

// SignInWithCode signs in through the device flow (RFC 8628), which needs no browser on this
// machine. It calls show with a page and the code to enter there, and waits until that is done.
func (p *Provider) SignInWithCode(ctx context.Context, show func(page, code string)) (Tokens, error) {
	client, err := p.oauth(ctx, "")
	if err != nil {
		return Tokens{}, err
	} else if client.Endpoint.DeviceAuthURL == "" {
		return Tokens{}, ErrNoDeviceFlow
	}
	// A client that must use PKCE, as in Keycloak, must here too. Other providers ignore it.
	ctx, verifier := oidc.ClientContext(ctx, p.client), oauth2.GenerateVerifier()
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier)}
	if client.ClientSecret != "" {
		options = append(options, oauth2.SetAuthURLParam("client_secret", client.ClientSecret))
	}
	device, err := client.DeviceAuth(ctx, options...)
	if err = explain(err); errors.Is(err, ErrUnreachable) {
		return Tokens{}, err
	} else if err != nil {
		return Tokens{}, fmt.Errorf("%w (%w)", ErrNoDeviceFlow, err)
	}
	page := cmp.Or(device.VerificationURIComplete, device.VerificationURI)
	if !config.Protected(page) {
		return Tokens{}, errPlainPage
	}
	show(page, device.UserCode)
	granted, err := client.DeviceAccessToken(ctx, device, oauth2.VerifierOption(verifier))
	if ctx.Err() != nil {
		return Tokens{}, ctx.Err()
	} else if err != nil && !device.Expiry.IsZero() && !p.now().Before(device.Expiry) {
		return Tokens{}, errors.New("the code expired before it was entered")
	}
	tokens, _, err := p.accept(ctx, granted, err)
	return tokens, err
}
