package search

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const defaultSessions = 20

// ListSessions implements SearchService.
func (s *Service) ListSessions(ctx context.Context, request *chroniclev1.ListSessionsRequest) (*chroniclev1.ListSessionsResponse, error) {
	filter, err := s.filter(ctx, request)
	if err != nil {
		return nil, err
	}
	after, err := decodeToken[store.SessionCursor](request.GetPageToken())
	if err != nil {
		return nil, err
	}
	limit := int(cmp.Or(request.GetLimit(), defaultSessions))
	sessions, err := s.store.Sessions(ctx, filter, after, limit+1)
	if err != nil {
		return nil, toStatus(err)
	}

	response := &chroniclev1.ListSessionsResponse{}
	size := 0
	for i, session := range sessions {
		if i == limit || size >= limits.PageBytes {
			last := sessions[i-1]
			response.NextPageToken = encodeToken(store.SessionCursor{End: last.GetEndTime().AsTime().UnixMilli(), ID: last.GetId(), Owner: last.GetOwner()})
			break
		}
		response.Sessions = append(response.Sessions, brief(session))
		size += proto.Size(session)
	}
	return response, s.disclose(ctx, "list", response.GetSessions()...)
}
