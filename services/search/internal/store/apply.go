package store

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/merge"
)

// NewHead returns the head of a session of which nothing is stored.
func NewHead(key Key) *storagev1.Head {
	return &storagev1.Head{Session: &chroniclev1.Session{Owner: key.Owner, Id: key.ID}}
}

// Tombstone returns the head of a deleted session.
func Tombstone(key Key) *storagev1.Head {
	head := NewHead(key)
	head.Deleted = true
	return head
}

// KeyOf returns the key of a session.
func KeyOf(session *chroniclev1.Session) Key {
	return Key{Owner: session.GetOwner(), ID: session.GetId()}
}

// Emptied returns what is left of a head when its session is removed with no tombstone.
func Emptied(head *storagev1.Head) *storagev1.Head {
	next := NewHead(KeyOf(head.GetSession()))
	next.Deleted, next.Withdrawal = head.GetDeleted(), head.GetWithdrawal()
	return next
}

// IsBlank reports whether a head says nothing, so that an engine need not keep it.
func IsBlank(head *storagev1.Head) bool {
	return len(head.GetCopies()) == 0 && !head.GetDeleted() && head.GetWithdrawal() == chroniclev1.Withdrawal_WITHDRAWAL_UNSPECIFIED
}

// IsWithdrawn reports whether a head refuses uploads because its owner withdrew the session.
func IsWithdrawn(head *storagev1.Head) bool {
	return head.GetWithdrawal() == chroniclev1.Withdrawal_WITHDRAWAL_IN_FORCE
}

// FindCopy returns a head's copy from a source, machine and log, or nil.
func FindCopy(head *storagev1.Head, source, machine, log string) *storagev1.StoredCopy {
	for _, stored := range head.GetCopies() {
		if c := stored.GetCopy(); c.GetSource() == source && c.GetMachine() == machine && c.GetLog() == log {
			return stored
		}
	}
	return nil
}

// Apply works out what a write does to a session, changes its rows to match, and returns the
// head to store, or nil if the head stays as it is. It does not change head or w, so an engine
// that loses a race can call it again.
//
// A write updates the copy from its source, machine and log, as merge.Update defines. An annotation
// and a conditional write replace it whole. A write to a deleted or withdrawn session does nothing,
// and nor does one that lists a turn which neither it nor the store has.
func Apply(ctx context.Context, head *storagev1.Head, w *Write, rows Rows) (*storagev1.Head, *chroniclev1.UploadResult, error) {
	result := &chroniclev1.UploadResult{SessionId: w.ID, Outcome: chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED}
	old := FindCopy(head, w.copy.GetSource(), w.copy.GetMachine(), w.copy.GetLog())
	if old == nil && !w.conditional() {
		old = FindCopy(head, w.copy.GetSource(), w.copy.GetMachine(), "")
	}
	switch {
	case head.GetDeleted():
		result.Outcome = chroniclev1.UploadOutcome_UPLOAD_OUTCOME_DELETED
		return nil, result, nil
	case w.copy == nil:
		return withWithdrawal(head, w.withdrawal), result, nil
	case w.IfDigest != 0 && w.IfDigest != old.GetDigest(), w.IfAbsent && old != nil:
		return nil, result, nil
	case IsWithdrawn(head) && w.IfDigest == 0: // what is still stored may be masked again
		result.Outcome, result.Reason, result.Withdrawn = chroniclev1.UploadOutcome_UPLOAD_OUTCOME_EXCLUDED, "the session was withdrawn from the account", true
		return nil, result, nil
	}
	states, err := rows.States(ctx)
	if err != nil {
		return nil, nil, err
	}
	l := &layout{rows: rows, states: states, write: w}
	if w.staged {
		return nil, result, l.stage(ctx)
	}
	for _, hash := range w.copy.GetTurnHashes() {
		if _, ok := l.state(hash); !ok {
			result.Outcome = chroniclev1.UploadOutcome_UPLOAD_OUTCOME_INCOMPLETE
			result.MissingTurnHashes = append(result.MissingTurnHashes, hash)
		}
	}
	if len(result.GetMissingTurnHashes()) > 0 {
		return nil, result, nil
	}
	next, err := l.put(ctx, head, old, result)
	return next, result, err
}

// put is Apply for a write whose turns are all there. It notes a refusal in the result.
func (l *layout) put(ctx context.Context, head *storagev1.Head, old *storagev1.StoredCopy, result *chroniclev1.UploadResult) (*storagev1.Head, error) {
	c := l.write.copy
	if old != nil && !l.write.conditional() && c.GetFidelity() != chroniclev1.Fidelity_FIDELITY_ANNOTATION && !proto.Equal(c, old.GetCopy()) {
		outlines, err := l.differing(ctx, old.GetCopy(), c)
		if err != nil {
			return nil, err
		}
		c = merge.Update(old.GetCopy(), c, outlines)
	}
	stored := l.withDigest(c)
	if result.TurnsDigest = DigestOf(c.GetTurnHashes()...); stored.GetDigest() == old.GetDigest() && !l.replacesRows(c) {
		return nil, nil
	}
	copies, fits, err := l.makeRoom(ctx, slices.DeleteFunc(slices.Clone(head.GetCopies()), func(c *storagev1.StoredCopy) bool { return c == old }))
	switch {
	case err != nil:
		return nil, err
	case !fits:
		result.Reason = fmt.Sprintf("the session already has %d copies that cannot be combined, which is the limit", limits.SessionCopies)
	case len(c.GetTurnHashes()) > limits.SessionTurns:
		result.Reason = fmt.Sprintf("the session would have %d turns, and the limit is %d", len(c.GetTurnHashes()), limits.SessionTurns)
	default:
		copies = append(copies, stored)
		slices.SortFunc(copies, func(a, b *storagev1.StoredCopy) int { return merge.CompareNames(a.GetCopy(), b.GetCopy()) })
		return l.arrange(ctx, head, copies)
	}
	result.Outcome, result.TurnsDigest = chroniclev1.UploadOutcome_UPLOAD_OUTCOME_REJECTED, 0
	return nil, nil
}

// withWithdrawal returns a head that records a withdrawal or its undoing, or nil if there is nothing to record.
func withWithdrawal(head *storagev1.Head, withdrawal chroniclev1.Withdrawal) *storagev1.Head {
	if head.GetWithdrawal() == withdrawal {
		return nil
	}
	next := proto.CloneOf(head)
	next.Withdrawal = withdrawal
	return next
}

// RebuildRows makes a session's rows match its head's copies again, and returns the head that they give.
// It finishes a write that was cut short. A row whose state has no Placement is indexed anew.
func RebuildRows(ctx context.Context, head *storagev1.Head, rows Rows) (*storagev1.Head, error) {
	states, err := rows.States(ctx)
	if err != nil {
		return nil, err
	}
	l := &layout{rows: rows, states: states, write: &Write{}}
	return l.arrange(ctx, head, head.GetCopies())
}
