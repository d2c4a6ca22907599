package sync

import (
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// reconcile believes the account's own inventory over the receipts, so that a server restored from an
// old backup fills up again. It returns the ids of the sessions whose withdrawal another machine has undone.
func (a *account) reconcile(local, remote []*chroniclev1.SessionCopies, machine string) (undone []string) {
	held, wasWithdrawn := map[string]*chroniclev1.CopyStamp{}, a.Withdrawn
	a.Deleted, a.Withdrawn = map[string]bool{}, map[string]bool{}
	for _, session := range remote {
		switch id := session.GetSessionId(); {
		case session.GetDeleted():
			a.Deleted[id] = true
		case isWithdrawn(session) && len(session.GetCopies()) == 0:
			a.Withdrawn[id] = true
		case session.GetWithdrawal() == chroniclev1.Withdrawal_WITHDRAWAL_UNDONE && wasWithdrawn[id]:
			undone = append(undone, id)
		}
		for _, stamp := range session.GetCopies() {
			held[copyName(session.GetSessionId(), stamp)] = stamp
		}
	}
	receipts := map[string]receipt{}
	for _, session := range local {
		for _, ours := range session.GetCopies() {
			name := copyName(session.GetSessionId(), ours)
			theirs, before := held[name], a.Copies[name]
			if theirs == nil {
				continue
			}
			r := receipt{Turns: theirs.GetTurnCount(), TurnsDigest: theirs.GetTurnsDigest(), Trimmed: before.Trimmed}
			switch {
			case ours.GetTurnCount() == 0 && ours.GetMachine() != machine:
				r.Digest = ours.GetDigest() // an annotation is replaced whole, and its own machine has the later one
			case before.Refusal == "" && (r.TurnsDigest == before.TurnsDigest || r.TurnsDigest == ours.GetTurnsDigest()):
				r.Digest = before.Digest
			}
			receipts[name] = r
		}
	}
	a.Copies = receipts
	return undone
}

func isWithdrawn(session *chroniclev1.SessionCopies) bool {
	return session.GetWithdrawal() == chroniclev1.Withdrawal_WITHDRAWAL_IN_FORCE
}
