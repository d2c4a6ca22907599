package writes

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// PutWithdrawals implements StoreService.
func (s *Service) PutWithdrawals(ctx context.Context, request *chroniclev1.PutWithdrawalsRequest) (*chroniclev1.PutWithdrawalsResponse, error) {
	owner := auth.From(ctx).User
	// Colleagues lose sight of a session at once, even if its removal is then cut off.
	if request.GetWithdrawal() == chroniclev1.Withdrawal_WITHDRAWAL_IN_FORCE {
		if err := s.accounts.UnshareSessions(ctx, owner, request.GetIds()); err != nil {
			return nil, api.Status(err)
		}
	}
	writes := make([]*store.Write, len(request.GetIds()))
	for i, id := range request.GetIds() {
		writes[i] = store.NewWithdrawal(store.Key{Owner: owner, ID: id}, request.GetWithdrawal())
	}
	_, err := s.store.Put(ctx, writes, store.PutOptions{})
	return &chroniclev1.PutWithdrawalsResponse{}, api.Status(err)
}
