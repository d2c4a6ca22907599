package accounts

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/api"
)

// ErasureTime is how long an erasure stays open. By its end no replica still trusts the user's
// tokens, and the uploads that were under way have landed.
const ErasureTime = 2 * time.Minute

// EraseAccount implements AccountService.
func (s *Service) EraseAccount(ctx context.Context, request *chroniclev1.EraseAccountRequest) (*chroniclev1.EraseAccountResponse, error) {
	caller := auth.From(ctx)
	if caller.Token == nil {
		return nil, api.ErrNoAccounts
	}
	if request.GetUser() != caller.User {
		return nil, api.Invalid(errors.New("user must be your own name, as confirmation"))
	}
	sessions, err := s.beginErasure(ctx, caller.User)
	return &chroniclev1.EraseAccountResponse{Sessions: int32(sessions)}, api.Status(err)
}

// EraseUser implements AccountService.
func (s *Service) EraseUser(ctx context.Context, request *chroniclev1.EraseUserRequest) (*chroniclev1.EraseUserResponse, error) {
	user, userErr := s.accounts.User(ctx, request.GetUser())
	heads, headsErr := s.store.Heads(ctx, request.GetUser(), "", 1)
	if err := errors.Join(userErr, headsErr); err != nil {
		return nil, api.Status(err)
	}
	if user == nil && len(heads) == 0 {
		return nil, status.Errorf(codes.NotFound, "nothing is stored of a user called %q", request.GetUser())
	}
	sessions, err := s.beginErasure(ctx, request.GetUser())
	return &chroniclev1.EraseUserResponse{Sessions: int32(sessions)}, api.Status(err)
}

// beginErasure erases what there is now. Once it has begun, FinishErasures completes it even if this call fails.
func (s *Service) beginErasure(ctx context.Context, user string) (int, error) {
	if err := s.accounts.BeginErasure(ctx, user); err != nil {
		return 0, err
	}
	s.forgetCallers()
	return s.erase(ctx, user)
}

func (s *Service) erase(ctx context.Context, user string) (int, error) {
	if err := s.accounts.EraseUser(ctx, user); err != nil {
		return 0, err
	}
	return s.store.Erase(ctx, user)
}

// FinishErasures erases again what has arrived since each erasure began, and closes those whose time is up.
func (s *Service) FinishErasures(ctx context.Context) error {
	erasures, err := s.accounts.Erasures(ctx, s.now().Add(-ErasureTime))
	if err != nil {
		return err
	}
	for _, erasure := range erasures {
		if _, err := s.erase(ctx, erasure.GetUser()); err != nil {
			return err
		}
		if err := s.accounts.EndErasure(ctx, erasure.GetUser()); err != nil {
			return err
		}
	}
	return nil
}
