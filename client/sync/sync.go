// Package sync sends what the local store has, and an account lacks, to that account.
//
// A copy counts as sent only once the server has acknowledged it, and sending one twice changes
// nothing, so a sync can be cut off anywhere. Nothing leaves the account because it is absent here.
package sync

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/limits"
	"github.com/chronicle/chronicle/internal/statefile"
)

// A Syncer syncs one store with one server. Only one may work on a home folder at a time.
type Syncer struct {
	// Home is the folder for the syncer's own state.
	Home string
	// Server is the URL that Remote reaches.
	Server        string
	Local, Remote grpc.ClientConnInterface
	// MachineID names the copies that were made here.
	MachineID string
	// Exclusions is the user's own.
	Exclusions *chroniclev1.Exclusions
	Now        func() time.Time
}

// Options qualifies a sync.
type Options struct {
	// Reconcile compares with the account's inventory, and does not rely on past acknowledgements.
	Reconcile bool
	// DryRun works the plan out and changes nothing.
	DryRun bool
	// Progress, if it is set, is told how many of the copies to send are done.
	Progress func(done, total int)
}

// A Result is a plan and what came of it.
type Result struct {
	Plan
	// Sent is the number of sessions that the account took, and Turns the number of turns sent.
	Sent, Turns int
	// Dropped is the number of sessions deleted here because they were deleted from the account.
	Dropped int
}

// A Status is where a sync stands.
type Status struct {
	Plan
	User      string
	LastSync  time.Time
	LastError string
}

// Status asks nothing of the server, and so goes by the policy that it last gave.
func (s *Syncer) Status(ctx context.Context) (Status, error) {
	local, inventoryErr := Inventory(ctx, s.Local)
	withdrawn, err := s.withdrawals()
	if err := errors.Join(inventoryErr, err); err != nil {
		return Status{}, err
	}
	st := s.loadState()
	return Status{Plan: s.plan(local, withdrawn, st), User: st.User, LastSync: st.LastSync, LastError: st.LastError}, nil
}

// Run brings the account up to date.
func (s *Syncer) Run(ctx context.Context, o Options) (Result, error) {
	st := s.loadState()
	result, err := s.run(ctx, st, o)
	if o.DryRun {
		return result, err
	}
	if st.LastError = status.Convert(err).Message(); err == nil {
		st.LastSync = s.Now()
	}
	if saveErr := statefile.Save(s.statePath(), st); err == nil {
		err = saveErr
	}
	return result, err
}

func (s *Syncer) run(ctx context.Context, st *state, o Options) (result Result, err error) {
	withdrawn, err := s.withdrawals()
	if err != nil {
		return result, err
	}
	policy, err := chroniclev1.NewIngestServiceClient(s.Remote).GetPolicy(ctx, &chroniclev1.GetPolicyRequest{})
	if err != nil {
		return result, err
	}
	st.User, st.Policy = policy.GetUser(), policy.GetExclusions()
	local, err := Inventory(ctx, s.Local)
	if err != nil {
		return result, err
	}
	a, known := st.account()
	var deleted []string
	if o.Reconcile || !known {
		remote, err := Inventory(ctx, s.Remote)
		if err != nil {
			return result, err
		}
		deleted = a.reconcile(local, remote)
		local = slices.DeleteFunc(local, func(session *chroniclev1.SessionCopies) bool { return a.Deleted[session.GetSessionId()] })
	}
	if result.Plan = s.plan(local, withdrawn, st); o.DryRun {
		return result, nil
	}

	// Removals go first: they are what someone may be waiting for.
	if err := s.remove(ctx, a, result.Plan); err != nil {
		return result, err
	}
	p := &pusher{Syncer: s, account: a, result: &result, progress: o.Progress}
	if err := p.push(ctx); err != nil {
		return result, err
	}
	for _, id := range slices.Concat(deleted, p.deleted) {
		if err := bury(ctx, s.Local, id); err != nil {
			return result, err
		}
		a.Deleted[id] = true
		result.Dropped++
	}
	return result, nil
}

func (s *Syncer) remove(ctx context.Context, a *account, p Plan) error {
	for _, id := range p.Deletions {
		if err := bury(ctx, s.Remote, id); err != nil {
			return err
		}
		a.Deleted[id] = true
	}
	for ids := range slices.Chunk(p.Withdrawals, limits.BatchUploads) {
		if _, err := chroniclev1.NewIngestServiceClient(s.Remote).WithdrawSessions(ctx, &chroniclev1.WithdrawSessionsRequest{Ids: ids}); err != nil {
			return err
		}
		for _, id := range ids {
			a.Withdrawn[id] = true
		}
	}
	if len(p.Withdrawals) > 0 {
		a.forget(func(id string) bool { return a.Withdrawn[id] })
	}
	return nil
}

func bury(ctx context.Context, store grpc.ClientConnInterface, id string) error {
	_, err := chroniclev1.NewIngestServiceClient(store).DeleteSession(ctx, &chroniclev1.DeleteSessionRequest{Id: id, AllowMissing: true})
	return err
}
