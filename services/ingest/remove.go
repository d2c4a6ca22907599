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

// WithdrawSessions implements IngestService.
func (s *Service) WithdrawSessions(ctx context.Context, request *chroniclev1.WithdrawSessionsRequest) (*chroniclev1.WithdrawSessionsResponse, error) {
	reply, err := s.store.RemoveSessions(s.asIngest(ctx), &chroniclev1.RemoveSessionsRequest{Ids: request.GetIds()})
	return &chroniclev1.WithdrawSessionsResponse{Withdrawn: reply.GetRemoved()}, err
}
