package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/auth/sso"
	"github.com/chronicle/chronicle/internal/rpc"
)

const (
	callbackPath = "/sign-in/callback"
	tokenCookie  = "token"
	flowCookie   = "flow"
)

// signedIn puts a page behind the cookie, and has its calls carry the visitor's token.
func (s *site) signedIn(serve page) page {
	return func(ctx context.Context, v *visit) (err error) {
		// A server takes no token from a link, with which anyone could sign a visitor in as someone else.
		if s.Laptop != nil && v.r.Method == http.MethodGet && v.Query.Has("token") {
			return s.admit(ctx, v, v.get("token"), v.With(v.Path, "token", ""))
		}
		token := v.recall(tokenCookie)
		if v.Caller, err = s.Verifier.Verify(ctx, token); err == nil {
			return serve(metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token), v)
		}
		next := "/"
		if v.r.Method == http.MethodGet {
			next = v.r.URL.RequestURI()
		}
		switch {
		case token == "" && status.Code(err) == codes.Unauthenticated:
			return s.askToSignIn(v, next, nil)
		case errors.Is(err, auth.ErrExpired) && s.Provider != nil && v.r.Method == http.MethodGet && !strings.HasPrefix(token, auth.TokenPrefix):
			// The provider remembers the person, so this seldom shows, and no refresh token need be kept.
			return s.sendToProvider(ctx, v, next)
		}
		return s.refused(v, next, err)
	}
}

// admit keeps a token that is good, and goes on to a page.
func (s *site) admit(ctx context.Context, v *visit, token, next string) error {
	if _, err := s.Verifier.Verify(ctx, token); err != nil {
		return s.refused(v, next, err)
	}
	if len(token) > cookieBytes*cookieParts {
		return s.askToSignIn(v, next, errors.New("the token is too long for a browser to keep; have the identity provider put fewer groups in it"))
	}
	v.keep(tokenCookie, token)
	return v.redirect(ownPath(next))
}

// refused asks for another sign-in, unless the token could not be checked at all.
func (s *site) refused(v *visit, next string, err error) error {
	if code := status.Code(err); code != codes.Unauthenticated && code != codes.PermissionDenied {
		return err
	}
	return s.askToSignIn(v, next, err)
}

func (s *site) askToSignIn(v *visit, next string, cause error) error {
	form := struct {
		Next, Cause          string
		Provider, NoAccounts bool
	}{Next: ownPath(next), Provider: s.Provider != nil, NoAccounts: s.NoAccounts}
	if cause != nil {
		form.Cause = sentence(rpc.Message(cause))
	}
	v.Title, v.code = "Sign in", http.StatusUnauthorized
	return v.show("sign_in", form)
}

// ownPath returns an address if it is on this site however a browser reads it, and else the first page.
func ownPath(address string) string {
	path, _, _ := strings.Cut(address, "?")
	if _, err := url.Parse(address); err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return "/"
	}
	return address
}

func (s *site) beginSignIn(ctx context.Context, v *visit) error {
	if s.Provider == nil {
		return v.redirect("/")
	}
	return s.sendToProvider(ctx, v, v.get("next"))
}

func (s *site) sendToProvider(ctx context.Context, v *visit, next string) error {
	flow, address, err := s.Provider.Begin(ctx, v.origin()+callbackPath)
	if err != nil {
		return s.askToSignIn(v, next, withoutDetail(err))
	}
	v.keep(flowCookie, url.Values{"state": {flow.State}, "nonce": {flow.Nonce}, "verifier": {flow.Verifier}, "next": {next}}.Encode())
	return v.redirect(address)
}

func (s *site) finishSignIn(ctx context.Context, v *visit) error {
	kept, _ := url.ParseQuery(v.recall(flowCookie)) // Finish refuses a flow that is not whole
	if s.Provider == nil {
		return v.redirect("/")
	}
	v.keep(flowCookie, "")
	flow := sso.Flow{RedirectURL: v.origin() + callbackPath, State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}
	tokens, err := s.Provider.Finish(ctx, flow, v.Query)
	if err != nil {
		return s.askToSignIn(v, kept.Get("next"), withoutDetail(err))
	}
	return s.admit(ctx, v, tokens.ID, kept.Get("next"))
}

// withoutDetail keeps the network's addresses from someone who is not signed in.
func withoutDetail(err error) error {
	if errors.Is(err, sso.ErrUnreachable) {
		return sso.ErrUnreachable
	}
	return err
}

func (s *site) signInWithToken(ctx context.Context, v *visit) error {
	token := strings.TrimSpace(v.r.PostFormValue("token"))
	if bare := auth.Bearer(token); bare != "" {
		token = bare
	}
	return s.admit(ctx, v, token, v.r.PostFormValue("next"))
}

func (s *site) signOut(_ context.Context, v *visit) error {
	v.keep(tokenCookie, "")
	return v.redirect("/")
}
