package accounts

import (
	"context"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/api"
)

// GetCaller implements AccountService.
func (s *Service) GetCaller(ctx context.Context, _ *chroniclev1.GetCallerRequest) (*chroniclev1.GetCallerResponse, error) {
	c := auth.From(ctx)
	return &chroniclev1.GetCallerResponse{User: c.User, Role: c.Role, Teams: c.Teams, Scopes: c.Scopes, ServiceAccount: c.ServiceAccount, Token: c.Token}, nil
}

// ListUsers implements AccountService.
func (s *Service) ListUsers(ctx context.Context, request *chroniclev1.ListUsersRequest) (*chroniclev1.ListUsersResponse, error) {
	after, err := api.DecodeToken[accountstore.Cursor](request.GetPageToken())
	if err != nil {
		return nil, err
	}
	if err := s.accounts.Note(ctx, accountstore.ListUsers, "", ""); err != nil {
		return nil, api.Status(err)
	}
	users, next, err := s.accounts.Users(ctx, request.GetTeam(), after)
	if err == nil {
		err = s.accounts.Identify(ctx, users...)
	}
	return &chroniclev1.ListUsersResponse{Users: users, NextPageToken: api.NextToken(next)}, api.Status(err)
}

// RebindUser implements AccountService.
func (s *Service) RebindUser(ctx context.Context, request *chroniclev1.RebindUserRequest) (*chroniclev1.RebindUserResponse, error) {
	user, err := s.accounts.User(ctx, request.GetUser())
	issuer := s.provider.Issuer
	switch {
	case err != nil:
		return nil, api.Status(err)
	case user == nil || strings.HasPrefix(user.GetName(), auth.ServicePrefix):
		return nil, status.Errorf(codes.NotFound, "no person has an account called %q", request.GetUser())
	case issuer == "":
		return nil, status.Error(codes.FailedPrecondition, "this server has no identity provider")
	}
	if subject := strings.TrimSpace(request.GetSubject()); subject != "" {
		user.Identity = &chroniclev1.Identity{Issuer: issuer, Subject: subject}
	}
	defer s.forgetCallers()
	return &chroniclev1.RebindUserResponse{User: user}, api.Status(s.accounts.Rebind(ctx, user.GetName(), user.GetIdentity()))
}

// GetSignInOptions implements AccountService.
func (s *Service) GetSignInOptions(context.Context, *chroniclev1.GetSignInOptionsRequest) (*chroniclev1.GetSignInOptionsResponse, error) {
	provider := s.provider
	if provider.Issuer == "" {
		return &chroniclev1.GetSignInOptionsResponse{}, nil
	}
	return &chroniclev1.GetSignInOptionsResponse{
		Issuer: provider.Issuer, ClientId: provider.ClientID, PublicClientSecret: provider.PublicClientSecret, Scopes: provider.Scopes,
	}, nil
}
