package sessions

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const defaultSessions = 20

// ListSessions implements SearchService.
func (s *Service) ListSessions(ctx context.Context, request *chroniclev1.ListSessionsRequest) (*chroniclev1.ListSessionsResponse, error) {
	filter, err := s.access.Filter(ctx, request)
	if err != nil {
		return nil, err
	}
	after, err := api.DecodeToken[store.SessionCursor](request.GetPageToken())
	if err != nil {
		return nil, err
	}
	limit := int(cmp.Or(request.GetLimit(), defaultSessions))
	sessions, err := s.store.Sessions(ctx, filter, after, limit+1)
	if err != nil {
		return nil, api.Status(err)
	}

	response := &chroniclev1.ListSessionsResponse{}
	size := 0
	for i, session := range sessions {
		if i == limit || size >= limits.PageBytes {
			last := sessions[i-1]
			response.NextPageToken = api.EncodeToken(store.SessionCursor{End: last.GetEndTime().AsTime().UnixMilli(), ID: last.GetId(), Owner: last.GetOwner()})
			break
		}
		response.Sessions = append(response.Sessions, api.Brief(session))
		size += proto.Size(session)
	}
	return response, s.access.Disclose(ctx, "list", response.GetSessions()...)
}
