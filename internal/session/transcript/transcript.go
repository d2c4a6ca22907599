// Package transcript opens a session in the middle.
package transcript

import (
	"context"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// longestPage is the most turns that GetSession gives at a time.
const longestPage = 1000

// From is GetSession for the page that starts at the turn with the given index. Page tokens are
// opaque, so it pages up to that turn. Past the end, it gives the session and no turns.
func From(ctx context.Context, search chroniclev1.SearchServiceClient, request *chroniclev1.GetSessionRequest, index int32) (*chroniclev1.GetSessionResponse, error) {
	step := proto.CloneOf(request)
	for index > 0 {
		step.Limit = min(index, longestPage)
		skipped, err := search.GetSession(ctx, step)
		if err != nil || skipped.GetNextPageToken() == "" || len(skipped.GetTurns()) == 0 {
			return &chroniclev1.GetSessionResponse{Session: skipped.GetSession()}, err
		}
		step.PageToken, index = skipped.GetNextPageToken(), index-int32(len(skipped.GetTurns()))
	}
	step.Limit = request.GetLimit()
	return search.GetSession(ctx, step)
}
