// Package sync sends what the local store has, and an account lacks, to that account, and takes out of
// the account what must not be there.
//
// A copy counts as sent only once the server has acknowledged it, and sending one twice changes
// nothing, so a sync can be cut off anywhere. Nothing leaves the account because it is absent here.
package sync

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/statefile"
	"github.com/chronicle/chronicle/internal/session/exclusion"
)

// A Syncer syncs one store with one server. Only one may work on a home folder at a time.
type Syncer struct {
	// Home is the folder for the syncer's own state, and UserHome what ~ stands for in an exclusion.
	Home, UserHome string
	// Server is the URL that Remote reaches. Token is what Remote presents, or empty after a login.
	Server, Token string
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
	// Agree lets this machine's history go to the account, now and later, with its messages, although it has another.
	Agree bool
	// Withdraw has the ids of sessions that were just withdrawn. They leave even an account that was not agreed to.
	Withdraw []string
	// DryRun works the plan out and changes nothing.
	DryRun bool
	// Tell, if it is set, is given what the person has to hear once.
	Tell func(notice string)
	// Progress, if it is set, is told how many of the copies to send are done.
	Progress func(done, total int)
}

// A Result is a plan and what came of it.
type Result struct {
	Plan
	// Sent is the number of sessions that the account took, and Turns the number of turns sent.
	Sent, Turns int
	// Withdrew is true once the plan's withdrawals are done.
	Withdrew bool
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

// Status asks nothing of the server, and so goes by the account and the policy that it last gave.
func (s *Syncer) Status(ctx context.Context) (Status, error) {
	st := s.loadState(s.serverName())
	v, surveyErr := s.survey(ctx, st)
	l, err := s.loadLedger()
	if err := errors.Join(surveyErr, err); err != nil {
		return Status{}, err
	}
	name := accountName(s.serverName(), st.User)
	l.assignTombstones(v.local, name)
	v.follow(l.of(name))
	return Status{Plan: v.plan(), User: st.User, LastSync: st.LastSync, LastError: st.LastError}, nil
}

// survey gathers what this machine knows, except what the person has decided.
func (s *Syncer) survey(ctx context.Context, st *state) (v survey, err error) {
	v = survey{
		account: st.account(), machine: s.MachineID, keepsMessages: st.KeepsMessages,
		own: exclusion.OnMachine(s.Exclusions, s.UserHome), policy: exclusion.OnMachine(st.Policy, s.UserHome),
	}
	if v.withdrawn, err = s.withdrawals(); err != nil {
		return v, err
	}
	v.local, err = Inventory(ctx, s.Local)
	return v, err
}

// follow adds what the person has decided. An account that has yet to be agreed to would be agreed to whole.
func (v *survey) follow(d *decisions) {
	v.deleted, v.agreedToMessages = d.Deleted, d.Messages || !d.Agreed
}

// Run brings the account up to date. If nobody has agreed to that account, it does only the removals
// that were asked of that account, and the error is a *ConsentError if there was more to do.
func (s *Syncer) Run(ctx context.Context, o Options) (Result, error) {
	st := s.loadState(s.serverName())
	result, err := s.run(ctx, st, o)
	if o.DryRun {
		return result, err
	}
	if st.LastError = ""; err == nil {
		st.LastSync = s.Now()
	} else {
		st.LastError = status.Convert(cmp.Or(context.Cause(ctx), err)).Message()
	}
	return result, cmp.Or(err, statefile.Save(s.statePath(s.serverName()), st))
}

func (s *Syncer) run(ctx context.Context, st *state, o Options) (result Result, err error) {
	policy, err := chroniclev1.NewIngestServiceClient(s.Remote).GetPolicy(ctx, &chroniclev1.GetPolicyRequest{})
	if err != nil {
		return result, err
	}
	st.User, st.Policy, st.KeepsMessages = policy.GetUser(), policy.GetExclusions(), policy.GetKeepsMessages()
	v, err := s.survey(ctx, st)
	if err != nil {
		return result, err
	}
	decided, err := s.meet(st.User, v.local, o)
	if err != nil {
		return result, err
	}
	if v.follow(decided); !decided.Agreed && !o.DryRun {
		return s.removeOnly(ctx, v, st.User, o.Withdraw)
	}
	if o.Reconcile || v.account.Rules != v.rulesDigest() {
		if err := s.compare(ctx, &v, o.DryRun); err != nil {
			return result, err
		}
	}
	if result.Plan = v.plan(); o.DryRun {
		return result, nil
	}
	if result.PreviewsOnly && o.Tell != nil && !v.account.Told {
		v.account.Told = true
		o.Tell(PreviewsNotice)
	}

	// Removals go first: they are what someone may be waiting for. If they fail, new work is still sent.
	removeErr := s.remove(ctx, v, &result)
	if v.account.Rules = ""; removeErr == nil {
		v.account.Rules = v.rulesDigest()
	}
	p := &pusher{Syncer: s, survey: v, account: v.account, result: &result, progress: o.Progress}
	if err := p.push(ctx); err != nil {
		return result, cmp.Or(removeErr, err)
	}
	result.Dropped, err = s.followDeletions(ctx, v, st.User)
	return result, cmp.Or(removeErr, err)
}

// meet returns what the person has decided about the account that answered.
func (s *Syncer) meet(user string, local []*chroniclev1.SessionCopies, o Options) (*decisions, error) {
	l, err := s.loadLedger()
	if err != nil {
		return nil, err
	}
	name := accountName(s.serverName(), user)
	l.identify(s.serverName(), digest(s.Token), user)
	l.assignTombstones(local, name)
	if d := l.of(name); o.Agree || l.allows(name) {
		d.agree()
		d.Messages, l.Last = d.Messages || o.Agree, name
	}
	if o.DryRun {
		return l.of(name), nil
	}
	return l.of(name), statefile.SaveIfChanged(s.ledgerPath(), l)
}

// compare adds the account's inventory to a survey.
func (s *Syncer) compare(ctx context.Context, v *survey, dryRun bool) (err error) {
	if v.remote, err = Inventory(ctx, s.Remote); err != nil {
		return err
	}
	undone := v.account.reconcile(v.local, v.remote, s.MachineID)
	for _, id := range undone {
		delete(v.withdrawn, id)
	}
	if len(undone) == 0 || dryRun {
		return nil
	}
	return statefile.Save(s.withdrawalsPath(), v.withdrawn)
}

// removeOnly is all of a sync with an account that nobody has agreed to.
func (s *Syncer) removeOnly(ctx context.Context, v survey, user string, withdraw []string) (Result, error) {
	whole := v.plan()
	result := Result{Plan: Plan{Deletions: whole.Deletions, Withdrawals: map[string]string{}, Kept: whole.Kept}}
	for _, id := range withdraw {
		result.Withdrawals[id] = ReasonWithdrawn
	}
	if err := s.remove(ctx, v, &result); err != nil || len(whole.Uploads) == 0 {
		return result, err
	}
	return result, &ConsentError{Server: s.Server, User: user, Sessions: len(whole.Uploads)}
}

func (s *Syncer) remove(ctx context.Context, v survey, result *Result) error {
	defer v.account.dropReceipts()
	for _, id := range result.Deletions {
		if err := bury(ctx, s.Remote, id); err != nil {
			return err
		}
		v.account.Deleted[id] = true
	}
	if err := s.withdraw(ctx, v, result.Withdrawals); err != nil {
		return err
	}
	result.Withdrew = true
	maps.Copy(result.Kept, result.Withdrawals)
	return nil
}
