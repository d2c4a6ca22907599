package blame

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/git"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/headline"
)

// describe fills in a span's session and turn.
func (r *run) describe(ctx context.Context, span *chroniclev1.BlameSpan, w writer, origin *git.Origin) error {
	if w.session == "" {
		return nil
	}
	whole, err := r.load(ctx, w)
	turns := whole.GetTurns()
	if err != nil || len(turns) == 0 {
		return err
	}
	const clockSlack = 1000
	at := 0
	if span.ThroughCommit = w.start == 0; span.GetThroughCommit() {
		at = r.turnFor(turns, origin)
	}
	for !span.GetThroughCommit() && at+1 < len(turns) && turns[at].GetTime().AsTime().UnixMilli() < w.start &&
		turns[at+1].GetTime().AsTime().UnixMilli() <= w.start+clockSlack {
		at++
	}
	span.Session, span.TurnIndex, span.TurnTime = whole.GetSession(), turns[at].GetIndex(), turns[at].GetTime()
	span.Prompt = turns[at].GetPrompt()
	for _, turn := range slices.Backward(turns[:at+1]) {
		if headline.Substantial(turn.GetPrompt()) && strings.Contains(turn.GetPrompt(), " ") {
			span.Prompt = turn.GetPrompt()
			break
		}
	}
	return nil
}

// load returns a writer's session with what is needed of its turns. One that the history lacks has no turns.
func (r *run) load(ctx context.Context, w writer) (*chroniclev1.GetSessionResponse, error) {
	key := writer{owner: w.owner, session: w.session}
	if whole := r.sessions[key]; whole != nil {
		return whole, nil
	}
	whole := &chroniclev1.GetSessionResponse{}
	request := &chroniclev1.GetSessionRequest{Id: w.session, Owner: w.owner}
	store := r.History
	if w.owner == "" {
		store = r.Local
	}
	for more := true; more; more = request.GetPageToken() != "" {
		page, err := chroniclev1.NewSearchServiceClient(store).GetSession(ctx, request)
		if status.Code(err) == codes.NotFound {
			break
		} else if err != nil {
			return nil, err
		}
		whole.Session, request.PageToken = proto.CloneOf(page.GetSession()), page.GetNextPageToken()
		whole.Session.Files, whole.Session.Refs, whole.Session.Checkpoints = nil, nil, nil
		for _, t := range page.GetTurns() {
			whole.Turns = append(whole.Turns, &chroniclev1.Turn{Index: t.GetIndex(), Time: t.GetTime(), Prompt: t.GetPrompt(), Files: t.GetFiles(), Refs: t.GetRefs()})
		}
	}
	r.sessions[key] = whole
	return whole, nil
}

// isFile reports whether a path in a session is that of a file in the repository. It is longer if the file was in another worktree.
func isFile(logged, path string) bool { return strings.HasSuffix("/"+logged, "/"+path) }
