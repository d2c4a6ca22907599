package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/limits"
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

// FindCopy returns a head's copy from a source and machine, or nil.
func FindCopy(head *storagev1.Head, source, machine string) *storagev1.StoredCopy {
	for _, stored := range head.GetCopies() {
		if stored.GetCopy().GetSource() == source && stored.GetCopy().GetMachine() == machine {
			return stored
		}
	}
	return nil
}

// Apply works out what a write does to a session, changes its rows to match, and returns the
// head to store, or nil if the head stays as it is. It does not change head or w, so an engine
// that loses a race can call it again.
//
// A write replaces the copy from its source and machine, whole. A write to a tombstone does
// nothing, and nor does one that lists a turn which neither it nor the store has.
func Apply(ctx context.Context, head *storagev1.Head, w *Write, rows Rows) (*storagev1.Head, *chroniclev1.UploadResult, error) {
	result := &chroniclev1.UploadResult{SessionId: w.ID, Outcome: chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED}
	old := FindCopy(head, w.copy.GetSource(), w.copy.GetMachine())
	switch {
	case head.GetDeleted():
		result.Outcome = chroniclev1.UploadOutcome_UPLOAD_OUTCOME_DELETED
		return nil, result, nil
	case w.IfDigest != 0 && w.IfDigest != old.GetDigest(), w.IfAbsent && old != nil:
		return nil, result, nil
	case old == nil && len(head.GetCopies()) >= limits.SessionCopies:
		result.Outcome = chroniclev1.UploadOutcome_UPLOAD_OUTCOME_REJECTED
		result.Reason = fmt.Sprintf("the session already has %d copies, which is the limit", limits.SessionCopies)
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

	digests := []uint64{Digest(w.copy)}
	for _, hash := range w.copy.GetTurnHashes() {
		state, ok := l.state(hash)
		if !ok {
			result.Outcome = chroniclev1.UploadOutcome_UPLOAD_OUTCOME_INCOMPLETE
			result.MissingTurnHashes = append(result.MissingTurnHashes, hash)
		}
		digests = append(digests, state.Digest)
	}
	stored := &storagev1.StoredCopy{Copy: w.copy, Digest: DigestOf(digests...)}
	if len(result.GetMissingTurnHashes()) > 0 || stored.GetDigest() == old.GetDigest() && !l.replacesRows() {
		return nil, result, nil
	}

	copies := slices.DeleteFunc(slices.Clone(head.GetCopies()), func(c *storagev1.StoredCopy) bool { return c == old })
	copies = append(copies, stored)
	slices.SortFunc(copies, func(a, b *storagev1.StoredCopy) int {
		return cmp.Or(cmp.Compare(a.GetCopy().GetSource(), b.GetCopy().GetSource()), cmp.Compare(a.GetCopy().GetMachine(), b.GetCopy().GetMachine()))
	})
	next, err := l.lay(ctx, w.Key, copies)
	return next, result, err
}

// Relay makes a session's rows match its head's copies again, and returns the head that they give.
// It finishes a write that was cut short. A row whose state has no Placement is indexed anew.
func Relay(ctx context.Context, head *storagev1.Head, rows Rows) (*storagev1.Head, error) {
	states, err := rows.States(ctx)
	if err != nil {
		return nil, err
	}
	l := &layout{rows: rows, states: states, write: &Write{}}
	next, err := l.lay(ctx, KeyOf(head.GetSession()), head.GetCopies())
	if err != nil {
		return nil, err
	}
	next.Deleted = head.GetDeleted()
	return next, nil
}
