package sync

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/rpc"
)

// identifyTimeout is how long a deletion waits to hear from the server whose account it is in.
const identifyTimeout = 3 * time.Second

// Delete deletes a session here, and has the next Run delete it from the account in use, and from no other.
func (s *Syncer) Delete(ctx context.Context, id string) error {
	// An id that no server takes would stay in the ledger, and fail every sync.
	if err := rpc.Validate(&chroniclev1.DeleteSessionRequest{Id: id}); err != nil {
		return status.Error(codes.InvalidArgument, err.Error())
	}
	asking, cancel := context.WithTimeout(ctx, identifyTimeout)
	defer cancel()
	policy, unanswered := chroniclev1.NewIngestServiceClient(s.Remote).GetPolicy(asking, &chroniclev1.GetPolicyRequest{})
	err := s.updateLedger(func(l *ledger) {
		if unanswered == nil {
			l.identify(s.serverName(), digest(s.Token), policy.GetUser())
		}
		l.of(l.reachedBy(s.serverName(), digest(s.Token))).Deleted[id] = true
	})
	if err != nil {
		return err
	}
	return bury(ctx, s.Local, id)
}

// followDeletions deletes here the sessions that were deleted from the account, and returns how many.
func (s *Syncer) followDeletions(ctx context.Context, v survey, user string) (int, error) {
	var ids []string
	for _, session := range v.local {
		if id := session.GetSessionId(); v.account.Deleted[id] && !session.GetDeleted() {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return 0, nil
	}
	// The ledger goes first, or a crash would leave tombstones that another account could be sent.
	err := s.updateLedger(func(l *ledger) {
		for _, id := range ids {
			l.of(accountName(s.serverName(), user)).Deleted[id] = true
		}
	})
	if err != nil {
		return 0, err
	}
	for i, id := range ids {
		if err := bury(ctx, s.Local, id); err != nil {
			return i, err
		}
	}
	return len(ids), nil
}

func bury(ctx context.Context, store grpc.ClientConnInterface, id string) error {
	_, err := chroniclev1.NewIngestServiceClient(store).DeleteSession(ctx, &chroniclev1.DeleteSessionRequest{Id: id, AllowMissing: true})
	return err
}
