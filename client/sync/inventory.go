package sync

import (
	"context"

	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Inventory lists every session, tombstone and withdrawal in a store.
func Inventory(ctx context.Context, store grpc.ClientConnInterface) ([]*chroniclev1.SessionCopies, error) {
	var sessions []*chroniclev1.SessionCopies
	for request := (&chroniclev1.ListCopiesRequest{}); ; {
		page, err := chroniclev1.NewSearchServiceClient(store).ListCopies(ctx, request)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, page.GetSessions()...)
		if request.PageToken = page.GetNextPageToken(); request.GetPageToken() == "" {
			return sessions, nil
		}
	}
}

func byID(sessions []*chroniclev1.SessionCopies) map[string]*chroniclev1.SessionCopies {
	index := make(map[string]*chroniclev1.SessionCopies, len(sessions))
	for _, session := range sessions {
		index[session.GetSessionId()] = session
	}
	return index
}

// OnlyHere returns the ids of the sessions that have turns which no account is known to have. On a
// machine that has never had an account, those are only the withdrawn ones: nothing else was meant to be anywhere else.
func (s *Syncer) OnlyHere(ctx context.Context) (map[string]bool, error) {
	ids, err := s.withdrawals()
	states := s.allStates()
	if err != nil || s.Server == "" && len(states) == 0 {
		return ids, err
	}
	local, err := Inventory(ctx, s.Local)
	if st := states[s.serverName()]; st != nil && s.Remote != nil {
		s.verify(ctx, st, local)
	}
	for _, session := range local {
		if !anyHasAll(states, session) {
			ids[session.GetSessionId()] = true
		}
	}
	return ids, err
}

// verify drops the receipts of what the account in use has lost since, to retention or a restore. It
// saves nothing, and leaves them as they are if the server cannot be asked.
func (s *Syncer) verify(ctx context.Context, st *state, local []*chroniclev1.SessionCopies) {
	policy, err := chroniclev1.NewIngestServiceClient(s.Remote).GetPolicy(ctx, &chroniclev1.GetPolicyRequest{})
	if err != nil {
		return
	}
	if remote, err := Inventory(ctx, s.Remote); err == nil {
		st.User = policy.GetUser()
		st.account().reconcile(local, remote, s.MachineID)
	}
}

func anyHasAll(states map[string]*state, session *chroniclev1.SessionCopies) bool {
	for _, st := range states {
		for _, a := range st.Accounts {
			if a != nil && a.hasAll(session) {
				return true
			}
		}
	}
	return false
}
