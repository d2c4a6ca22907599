package search

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// filtered is any request with the shared filters.
type filtered interface {
	period.Request
	GetRepo() string
	GetBranch() string
	GetAgent() string
	GetScope() string
}

// filter turns a request's filters into the store's, limited to what the caller may see.
func (s *Service) filter(ctx context.Context, request filtered) (store.Filter, error) {
	p, err := period.Parse(request, s.now())
	if err != nil {
		return store.Filter{}, invalid(err)
	}
	p = p.UpToNow(s.now())
	shared, err := s.sharedIn(ctx, request.GetScope())
	if err != nil {
		return store.Filter{}, err
	}
	owner := auth.From(ctx).User
	if r, ok := request.(interface{ GetSharedOnly() bool }); ok && r.GetSharedOnly() {
		owner = "" // nobody has this name
	}
	return store.Filter{
		Owner: owner, Shared: shared, Since: p.Since, Until: p.Until,
		Repository: repositoryName(request.GetRepo()),
		Branch:     strings.TrimSpace(request.GetBranch()),
		Agent:      agent.ID(request.GetAgent()),
	}, nil
}

func repositoryName(typed string) string { return strings.ToLower(strings.Trim(typed, " /")) }

// A page token is a cursor as JSON. It grants nothing, so it need not be signed.

var errPageToken = errors.New("page_token is not one that this RPC gave out")

func encodeToken(cursor any) string {
	encoded, _ := json.Marshal(cursor) // cursors are plain numbers and strings
	return base64.RawURLEncoding.EncodeToString(encoded)
}

// nextToken returns the token for a cursor, or none if there is none.
func nextToken[T any](cursor *T) string {
	if cursor == nil {
		return ""
	}
	return encodeToken(cursor)
}

// decodeToken returns nil for the first page.
func decodeToken[T any](token string) (*T, error) {
	if token == "" {
		return nil, nil
	}
	cursor := new(T)
	if encoded, err := base64.RawURLEncoding.DecodeString(token); err != nil || json.Unmarshal(encoded, cursor) != nil {
		return nil, invalid(errPageToken)
	}
	return cursor, nil
}

// decodeOffset reads a token that counts items to skip.
func decodeOffset(token string) (int, error) {
	offset, err := decodeToken[uint32](token)
	if offset == nil {
		return 0, err
	}
	return int(*offset), nil
}

// withResume fills in how to resume a session. That is worked out here and never stored, so no
// upload can put a command of its own choosing in front of a reader.
func withResume(session *chroniclev1.Session) *chroniclev1.Session {
	session.ResumeCommand, session.ResumeHint = agent.ResumeCommand(session)
	return session
}

// brief is a session as lists show it.
func brief(session *chroniclev1.Session) *chroniclev1.Session {
	session.Files, session.Checkpoints = nil, nil
	return withResume(session)
}
