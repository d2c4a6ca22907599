package elastic

import (
	"context"
	"errors"
	"time"
)

// errRebuilding means that another process holds the lock.
var errRebuilding = errors.New("another process is rebuilding the index")

// lockLeases is how many leases a silent rebuild keeps its lock.
const lockLeases = 6

var lockAddress = address{ID: "rebuild"}

// A lock lets one process at a time rebuild the index. It is a record whose time is when it
// lapses, and whose id is the index being built. One that has lapsed marks a rebuild that was cut short.
type lock struct {
	store    *Store
	index    string
	revision revision
}

// readLock returns the stored lock, which has a zero revision if there is none, and whether it is held.
func (s *Store) readLock(ctx context.Context) (l *lock, held bool, err error) {
	documents, err := get[recordDocument](ctx, s, s.records, []address{lockAddress})
	if err != nil {
		return nil, false, err
	}
	d := documents[0]
	return &lock{store: s, index: d.Source.ID, revision: revision{d.Seq, d.Term}}, d.Source.Time > time.Now().UnixMilli(), nil
}

// hold takes or renews the lock, unless someone else has since it was read.
func (l *lock) hold(ctx context.Context) error {
	return l.write(ctx, recordDocument{Kind: "lock", ID: l.index, Time: time.Now().Add(lockLeases * l.store.lease).UnixMilli()})
}

func (l *lock) release(ctx context.Context) error { return l.write(ctx, nil) }

func (l *lock) write(ctx context.Context, document any) error {
	outcomes, err := l.store.bulk(ctx, l.store.records, []operation{swap(lockAddress, l.revision, document)})
	if err != nil {
		return err
	}
	if outcomes[0].conflict() {
		return errRebuilding
	}
	l.revision = outcomes[0].revision
	return nil
}
