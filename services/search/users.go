package search

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/accounts"
)

// GetCaller implements AccountService.
func (s *Service) GetCaller(ctx context.Context, _ *chroniclev1.GetCallerRequest) (*chroniclev1.GetCallerResponse, error) {
	c := auth.From(ctx)
	return &chroniclev1.GetCallerResponse{User: c.User, Role: c.Role, Teams: c.Teams, Scopes: c.Scopes, ServiceAccount: c.ServiceAccount, Token: c.Token}, nil
}

// ListUsers implements AccountService.
func (s *Service) ListUsers(ctx context.Context, request *chroniclev1.ListUsersRequest) (*chroniclev1.ListUsersResponse, error) {
	after, err := decodeToken[accounts.Cursor](request.GetPageToken())
	if err != nil {
		return nil, err
	}
	if err := s.accounts.Note(ctx, accounts.ListUsers, "", ""); err != nil {
		return nil, toStatus(err)
	}
	users, next, err := s.accounts.Users(ctx, request.GetTeam(), after)
	return &chroniclev1.ListUsersResponse{Users: users, NextPageToken: nextToken(next)}, toStatus(err)
}
