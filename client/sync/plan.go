package sync

import (
	"cmp"
	"context"

	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/exclusion"
)

// A Plan is what the account lacks.
type Plan struct {
	// Uploads are the sessions that are new or have changed, each with only the copies that have.
	Uploads []*chroniclev1.SessionCopies
	// Deletions and Withdrawals are the ids of sessions whose removal has not reached the account.
	Deletions, Withdrawals []string
	// Kept says, by session id, why a session stays on this machine.
	Kept map[string]string
	// Refused says, by session id, why the server would not take a session as it is now.
	Refused map[string]string
}

// Backlog is the number of sessions that the plan would send or remove.
func (p Plan) Backlog() int { return len(p.Uploads) + len(p.Deletions) + len(p.Withdrawals) }

// Inventory lists every session and tombstone in a store.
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

func (s *Syncer) plan(local []*chroniclev1.SessionCopies, withdrawn map[string]bool, st *state) Plan {
	a, _ := st.account()
	p := Plan{Kept: map[string]string{}, Refused: map[string]string{}}
	for id := range withdrawn {
		if !a.Withdrawn[id] {
			p.Withdrawals = append(p.Withdrawals, id)
		}
	}
	for _, session := range local {
		id := session.GetSessionId()
		if session.GetDeleted() {
			if !a.Deleted[id] {
				p.Deletions = append(p.Deletions, id)
			}
			continue
		}
		if reason := s.keptBecause(session, withdrawn[id], st.Policy); reason != "" {
			p.Kept[id] = reason
			continue
		}
		changed := &chroniclev1.SessionCopies{SessionId: id, Agent: session.GetAgent(), Cwd: session.GetCwd(), Repositories: session.GetRepositories()}
		for _, stamp := range session.GetCopies() {
			if r := a.Copies[copyName(id, stamp)]; r.Digest != stamp.GetDigest() {
				changed.Copies = append(changed.Copies, stamp)
			} else if r.Refusal != "" {
				p.Refused[id] = r.Refusal
			}
		}
		// With no turns there is no agent or repository to hold the exclusions against.
		if len(changed.GetCopies()) > 0 && session.GetAgent() != "" {
			p.Uploads = append(p.Uploads, changed)
		}
	}
	return p
}

func (s *Syncer) keptBecause(session *chroniclev1.SessionCopies, withdrawn bool, policy *chroniclev1.Exclusions) string {
	because := func(who, rule string) string {
		if rule == "" {
			return ""
		}
		return who + rule
	}
	if withdrawn {
		return "withdrawn"
	}
	return cmp.Or(because("you exclude ", exclusion.Reason(s.Exclusions, session)), because("your organisation excludes ", exclusion.Reason(policy, session)))
}

// reconcile believes the account's own inventory over the receipts, so that a server restored
// from an old backup fills up again. It returns the ids that the account has deleted and this
// machine has not.
func (a *account) reconcile(local, remote []*chroniclev1.SessionCopies) (deleted []string) {
	held := map[string]*chroniclev1.CopyStamp{}
	clear(a.Deleted)
	for _, session := range remote {
		id := session.GetSessionId()
		if session.GetDeleted() {
			a.Deleted[id] = true
		}
		for _, stamp := range session.GetCopies() {
			held[copyName(id, stamp)] = stamp
			delete(a.Withdrawn, id)
		}
	}
	receipts := map[string]receipt{}
	for _, session := range local {
		if a.Deleted[session.GetSessionId()] && !session.GetDeleted() {
			deleted = append(deleted, session.GetSessionId())
		}
		for _, stamp := range session.GetCopies() {
			name := copyName(session.GetSessionId(), stamp)
			if theirs := held[name]; theirs != nil {
				r := receipt{Turns: theirs.GetTurnCount()}
				if theirs.GetTurnsDigest() == stamp.GetTurnsDigest() && a.Copies[name].Refusal == "" {
					r.Digest = a.Copies[name].Digest
				}
				receipts[name] = r
			}
		}
	}
	a.Copies = receipts
	return deleted
}
