package sessions

import (
	"context"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// ListTurns implements SearchService.
func (s *Service) ListTurns(ctx context.Context, request *chroniclev1.ListTurnsRequest) (*chroniclev1.ListTurnsResponse, error) {
	filter, err := s.access.Filter(ctx, request)
	if err != nil {
		return nil, err
	}
	after, err := api.DecodeToken[store.TurnCursor](request.GetPageToken())
	if err != nil {
		return nil, err
	}
	response := &chroniclev1.ListTurnsResponse{}
	var current *chroniclev1.SessionTurns
	var read []*chroniclev1.Session
	size := 0
	err = s.store.Scan(ctx, filter, after, func(session *chroniclev1.Session, turn *chroniclev1.Turn) bool {
		if current.GetSession() != session {
			current = &chroniclev1.SessionTurns{Session: api.Brief(session)}
			response.Sessions = append(response.Sessions, current)
			read, size = append(read, session), size+proto.Size(session)
		}
		if !request.GetWithMessages() {
			turn.Messages = nil
		}
		current.Turns = append(current.Turns, turn)
		if size += proto.Size(turn); size >= limits.PageBytes {
			response.NextPageToken = api.EncodeToken(store.TurnCursor{ID: session.GetId(), Owner: session.GetOwner(), Index: turn.GetIndex()})
			return false
		}
		return true
	})
	if err != nil {
		return nil, api.Status(err)
	}
	return response, s.access.Disclose(ctx, "turns", read...)
}
