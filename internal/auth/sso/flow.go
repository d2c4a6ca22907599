package sso

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/chronicle/chronicle/internal/platform/config"
)

// A Flow is a sign-in that is under way: the authorization code flow with PKCE. A web page can keep
// it in a cookie while the browser is away.
type Flow struct {
	RedirectURL, State, Nonce, Verifier string
}

// Tokens is what a sign-in gives.
type Tokens struct {
	// ID is the bearer token for Chronicle, until Expiry.
	ID     string    `json:"id"`
	Expiry time.Time `json:"expiry"`
	// Refresh gets the next one. Not every provider gives one.
	Refresh string `json:"refresh,omitempty"`
}

func (p *Provider) oauth(ctx context.Context, redirectURL string) (*oauth2.Config, error) {
	d, err := p.discover(ctx)
	if err != nil {
		return nil, err
	}
	scopes := p.settings.Scopes
	// Google fails a sign-in that asks for this scope, which it does not list.
	if len(d.Scopes) > 0 && !slices.Contains(d.Scopes, oidc.ScopeOfflineAccess) {
		scopes = withoutRefresh(scopes)
	}
	return &oauth2.Config{
		ClientID: p.settings.ClientID, ClientSecret: p.settings.PublicClientSecret, Scopes: scopes, RedirectURL: redirectURL,
		Endpoint: oauth2.Endpoint{AuthURL: d.Authorization, DeviceAuthURL: d.Device, TokenURL: d.Token, AuthStyle: oauth2.AuthStyleInParams},
	}, nil
}

// WithoutRefresh returns the settings of a sign-in that keeps no refresh token, and so asks for none.
func WithoutRefresh(settings config.OIDC) config.OIDC {
	settings.Scopes = withoutRefresh(settings.Scopes)
	return settings
}

func withoutRefresh(scopes []string) []string {
	return slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return scope == oidc.ScopeOfflineAccess })
}

var errPlainPage = errors.New("the identity provider's sign-in page is not at an https address")

// Begin starts a sign-in, and returns the page to send the browser to.
func (p *Provider) Begin(ctx context.Context, redirectURL string) (Flow, string, error) {
	client, err := p.oauth(ctx, redirectURL)
	if err != nil {
		return Flow{}, "", err
	}
	if !config.Protected(client.Endpoint.AuthURL) {
		return Flow{}, "", errPlainPage
	}
	f := Flow{RedirectURL: redirectURL, State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	options := []oauth2.AuthCodeOption{oidc.Nonce(f.Nonce), oauth2.S256ChallengeOption(f.Verifier)}
	if len(client.Scopes) < len(p.settings.Scopes) {
		// This is Google's way to ask for a refresh token. It gives one only when it has asked for consent.
		options = append(options, oauth2.AccessTypeOffline, oauth2.ApprovalForce)
	}
	return f, client.AuthCodeURL(f.State, options...), nil
}

// Finish completes a sign-in, given the query with which the browser came back.
func (p *Provider) Finish(ctx context.Context, f Flow, query url.Values) (Tokens, error) {
	if f.State == "" || query.Get("state") != f.State {
		return Tokens{}, errors.New("the answer belongs to another sign-in")
	}
	if query.Has("error") {
		return Tokens{}, fmt.Errorf("the identity provider refused: %q", strings.TrimSpace(query.Get("error")+" "+query.Get("error_description")))
	}
	client, err := p.oauth(ctx, f.RedirectURL)
	if err != nil {
		return Tokens{}, err
	}
	granted, err := client.Exchange(oidc.ClientContext(ctx, p.client), query.Get("code"), oauth2.VerifierOption(f.Verifier))
	tokens, nonce, err := p.accept(ctx, granted, err)
	if err == nil && nonce != f.Nonce {
		return Tokens{}, errors.New("the ID token belongs to another sign-in")
	}
	return tokens, err
}

// Refresh gets new tokens. Any error but ErrUnreachable means that the person must sign in again.
func (p *Provider) Refresh(ctx context.Context, old Tokens) (Tokens, error) {
	if old.Refresh == "" {
		return Tokens{}, errors.New("the identity provider gave no refresh token")
	}
	client, err := p.oauth(ctx, "")
	if err != nil {
		return Tokens{}, err
	}
	granted, err := client.TokenSource(oidc.ClientContext(ctx, p.client), &oauth2.Token{RefreshToken: old.Refresh}).Token()
	tokens, _, err := p.accept(ctx, granted, err)
	return tokens, err
}

// explain words the failure of a request to the provider. It leaves out the provider's description,
// which can quote the code or token that it refused.
func explain(err error) error {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	case refusal.Response.StatusCode >= http.StatusInternalServerError || refusal.Response.StatusCode == http.StatusTooManyRequests:
		return fmt.Errorf("%w: it answered %d", ErrUnreachable, refusal.Response.StatusCode)
	}
	return fmt.Errorf("the identity provider refused: %q", refusal.ErrorCode)
}

// accept checks the token endpoint's answer, and returns the tokens and their nonce.
func (p *Provider) accept(ctx context.Context, granted *oauth2.Token, err error) (Tokens, string, error) {
	if err != nil {
		return Tokens{}, "", explain(err)
	}
	raw, _ := granted.Extra("id_token").(string)
	verified, err := p.verify(ctx, raw)
	if err != nil {
		return Tokens{}, "", fmt.Errorf("the identity provider gave no valid ID token: %w", err)
	}
	return Tokens{ID: raw, Expiry: verified.Expiry, Refresh: granted.RefreshToken}, verified.Nonce, nil
}

// Revoke asks the provider to end a refresh token, if it offers that (RFC 7009).
func (p *Provider) Revoke(ctx context.Context, tokens Tokens) error {
	d, err := p.discover(ctx)
	if err != nil || d.Revocation == "" || tokens.Refresh == "" {
		return err
	}
	form := url.Values{"token": {tokens.Refresh}, "token_type_hint": {"refresh_token"}, "client_id": {p.settings.ClientID}}
	if secret := p.settings.PublicClientSecret; secret != "" {
		form.Set("client_secret", secret)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.Revocation, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := p.client.Do(request)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the identity provider answered %d", response.StatusCode)
	}
	return nil
}
