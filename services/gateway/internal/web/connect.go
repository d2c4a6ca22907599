package web

import (
	"context"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/agent"
)

type connectView struct {
	// Server is the address to connect to, and Provider says whether `chronicle login` works there.
	Server   string
	Provider bool
	Tokens   []tokenView
	NextPage string
	// Secret is a token that was just created.
	Secret string
}

type tokenView struct {
	ID, Name, Scopes, Created, Ends string
	Live                            bool
}

// connectPage says how to connect a laptop, an editor or an agent, and lists the visitor's tokens.
func (s *site) connectPage(ctx context.Context, v *visit) error { return s.showTokens(ctx, v, "") }

func (s *site) showTokens(ctx context.Context, v *visit, secret string) error {
	v.Title, v.Section = "Connect", "connect"
	view := connectView{Server: v.origin(), Provider: s.Provider != nil, Secret: secret}
	if v.Laptop != nil {
		view.Server = strings.TrimRight(v.Laptop.Server, "/")
	}
	if !v.HasAccount() {
		return v.show("connect", view)
	}
	listed, err := s.accounts.ListTokens(ctx, &chroniclev1.ListTokensRequest{PageToken: v.get("page")})
	// A new secret is shown whatever happens to the list, since it cannot be shown again.
	if err != nil && secret == "" {
		return err
	}
	view.NextPage = listed.GetNextPageToken()
	for _, token := range listed.GetTokens() {
		var scopes []string
		for _, scope := range token.GetScopes() {
			scopes = append(scopes, word(scope, "SCOPE_"))
		}
		expiry := token.GetExpireTime().AsTime()
		t := tokenView{
			ID: token.GetId(), Name: render.Line(token.GetName()), Scopes: strings.Join(scopes, ", "),
			Created: v.When(token.GetCreateTime().AsTime()), Ends: "expires " + v.When(expiry),
		}
		switch {
		case token.GetRevoked():
			t.Ends = "revoked"
		case expiry.Before(v.Now):
			t.Ends = "expired"
		default:
			t.Live = true
		}
		if t.Name == "" {
			t.Name = "Unnamed " + word(token.GetKind(), "TOKEN_KIND_") + " token"
		}
		view.Tokens = append(view.Tokens, t)
	}
	return v.show("connect", view)
}

func (s *site) createToken(ctx context.Context, v *visit) error {
	days, err := strconv.ParseUint(v.r.PostFormValue("days"), 10, 16)
	if err != nil {
		return status.Error(codes.InvalidArgument, "the lifetime must be a number of days")
	}
	request := &chroniclev1.CreateTokenRequest{Name: strings.TrimSpace(v.r.PostFormValue("name")), Lifetime: durationpb.New(time.Duration(days) * 24 * time.Hour)}
	for scope := range strings.FieldsSeq(v.r.PostFormValue("scopes")) {
		request.Scopes = append(request.Scopes, chroniclev1.Scope(chroniclev1.Scope_value["SCOPE_"+strings.ToUpper(scope)]))
	}
	created, err := s.accounts.CreateToken(ctx, request)
	if err != nil {
		return err
	}
	return s.showTokens(ctx, v, created.GetSecret())
}

func (s *site) revokeToken(ctx context.Context, v *visit) error {
	if _, err := s.accounts.RevokeToken(ctx, &chroniclev1.RevokeTokenRequest{Id: idOf(v)}); err != nil {
		return err
	}
	return v.redirect("/connect?done=revoked")
}

// mcpAgents names the agents to which `chronicle setup` adds the MCP server.
func mcpAgents() string {
	var names []string
	for _, p := range agent.All() {
		if p.MCP != nil {
			names = append(names, p.Name)
		}
	}
	return strings.Join(names, ", ")
}
