package ingest

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// DeleteSession implements IngestService.
func (s *Service) DeleteSession(ctx context.Context, request *chroniclev1.DeleteSessionRequest) (*chroniclev1.DeleteSessionResponse, error) {
	_, err := s.store.RemoveSessions(s.asIngest(ctx), &chroniclev1.RemoveSessionsRequest{
		Ids: []string{request.GetId()}, Tombstone: true, MustExist: !request.GetAllowMissing(),
	})
	return &chroniclev1.DeleteSessionResponse{}, err
}

// MarkWithdrawn implements IngestService.
func (s *Service) MarkWithdrawn(ctx context.Context, request *chroniclev1.MarkWithdrawnRequest) (*chroniclev1.MarkWithdrawnResponse, error) {
	withdrawal := chroniclev1.Withdrawal_WITHDRAWAL_IN_FORCE
	if request.GetUndo() {
		withdrawal = chroniclev1.Withdrawal_WITHDRAWAL_UNDONE
	}
	_, err := s.store.PutWithdrawals(s.asIngest(ctx), &chroniclev1.PutWithdrawalsRequest{Ids: request.GetIds(), Withdrawal: withdrawal})
	return &chroniclev1.MarkWithdrawnResponse{}, err
}

// WithdrawSessions implements IngestService.
func (s *Service) WithdrawSessions(ctx context.Context, request *chroniclev1.WithdrawSessionsRequest) (*chroniclev1.WithdrawSessionsResponse, error) {
	reply, err := s.store.RemoveSessions(s.asIngest(ctx), &chroniclev1.RemoveSessionsRequest{Ids: request.GetIds()})
	return &chroniclev1.WithdrawSessionsResponse{Withdrawn: reply.GetRemoved()}, err
}
