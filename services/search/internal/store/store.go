// Package store is the contract between the search service and its engines, and the logic that
// all engines share. The comments on Store are the contract, and package storetest holds each
// engine to it.
//
// A session is a head and a set of turn rows. The head lists the session's copies, one for each
// source, machine and log, and the session that they merge into. A row holds one turn under its hash.
// It is placed, and so visible and searchable, if the merged session lists it; otherwise it is
// unplaced: only some copy lists it, or it was staged for an upload still to come. Apply works out
// every change to heads and rows, so an engine has only to keep them.
package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
)

// The errors that callers act on. Engines wrap them with the cause.
var (
	// ErrNotFound means that there is no such head.
	ErrNotFound = errors.New("no such session")
	// ErrUnavailable means that the engine is down, busy or full, and that a retry may work.
	ErrUnavailable = errors.New("the store is unavailable")
	// ErrSilent is the ErrUnavailable of an engine that takes requests and does not answer them.
	ErrSilent = fmt.Errorf("%w: the engine has stopped answering", ErrUnavailable)
	// ErrFull is the ErrUnavailable of a store that can be read, and has no room for a write.
	ErrFull = fmt.Errorf("%w: the disk is full", ErrUnavailable)
	// ErrCorrupt means that what is stored cannot be read.
	ErrCorrupt = errors.New("the store is damaged")
)

// A Store keeps sessions. It is safe for concurrent use, by several processes too.
//
// Nothing crosses from one owner to another, even under the same session id, except what a
// Filter lists as shared. An empty result is not an error. A session is visible if it has at
// least one placed turn; only Head, Heads and Stale tell of the others.
type Store interface {
	Spans
	Recall
	Totals

	// Put applies each write in order, as Apply defines, and returns a result for each. When it
	// returns, the writes are durable; unless opts.More is set they, and those of every earlier
	// Put, are visible to all reads. After an error any of them may or may not have been applied.
	// Repeating a write changes nothing, and concurrent writes to one session lose nothing.
	Put(ctx context.Context, writes []*Write, opts PutOptions) ([]*chroniclev1.UploadResult, error)

	// Remove deletes sessions with all their copies and text, and returns how many were visible.
	// With tombstone, each id refuses every later write, whether or not it was there. Without, an
	// existing tombstone or withdrawal stays. The next read sees the removal.
	Remove(ctx context.Context, owner string, ids []string, tombstone bool) (int, error)

	// Erase removes everything of an owner's, tombstones and withdrawals too, and returns how many sessions were visible.
	Erase(ctx context.Context, owner string) (int, error)

	// Expire removes up to limit sessions, of any owner, that have copies and ended before the
	// given time, and returns their keys. It leaves no tombstones, and spares a session that is
	// resumed meanwhile.
	Expire(ctx context.Context, before time.Time, limit int) ([]Key, error)

	// Head returns a session's head, which may be a tombstone, or ErrNotFound.
	Head(ctx context.Context, key Key) (*storagev1.Head, error)

	// Heads returns up to limit of an owner's heads whose id sorts after the given one, in order
	// of id, tombstones included.
	Heads(ctx context.Context, owner, after string, limit int) ([]*storagev1.Head, error)

	// Stale returns up to limit heads, of any owner, that have copies and whose filter version is
	// not the given one.
	Stale(ctx context.Context, filterVersion string, limit int) ([]*storagev1.Head, error)

	// Turns returns the rows of a session that have the given hashes, in that order and with no
	// index set. A row that is gone, because the session changed meanwhile, is left out.
	Turns(ctx context.Context, key Key, hashes []uint64) ([]*chroniclev1.Turn, error)

	// IDs returns up to limit ids of an owner's visible sessions that start with prefix, in order.
	IDs(ctx context.Context, owner, prefix string, limit int) ([]string, error)

	// Sessions returns up to limit visible sessions that have a placed turn in the filter, by
	// descending end time, id and owner, starting after the cursor if there is one.
	Sessions(ctx context.Context, f Filter, after *SessionCursor, limit int) ([]*chroniclev1.Session, error)

	// Scan calls visit with each counted turn in the filter, its index set, by session id,
	// owner and index, starting after the cursor if there is one, until visit returns false. Calls
	// for one session pass the same *Session.
	Scan(ctx context.Context, f Filter, after *TurnCursor, visit func(*chroniclev1.Session, *chroniclev1.Turn) bool) error

	// Stats counts what Scan would visit. The fingerprint changes when any of those turns or their
	// sessions does, and stays the same when the period moves over a stretch without sessions.
	Stats(ctx context.Context, f Filter) (*chroniclev1.GetStatsResponse, error)

	// Search ranks the visible sessions whose searchable turns in the filter have every clause
	// between them. If there is none, it ranks those that have any, the ones with more clauses
	// first. Engines agree on what matches, though not always on its order.
	Search(ctx context.Context, q query.Query, f Filter, offset, limit int) (Ranking, error)

	// Ping reports whether the store can serve.
	Ping(ctx context.Context) error

	// Close releases the store.
	Close() error
}

// A Key names a session.
type Key struct {
	Owner, ID string
}

// PutOptions qualifies a Put.
type PutOptions struct {
	// More says that the caller will write again at once, so reads need not see this write yet.
	More bool
	// Erase says that the text being replaced must not linger in the engine's files.
	Erase bool
}

// A SessionCursor is the last session of a page.
type SessionCursor struct {
	// End is its end time, in Unix milliseconds.
	End       int64
	ID, Owner string
}

// A TurnCursor is the last turn of a page.
type TurnCursor struct {
	ID, Owner string
	Index     int32
}

// A Ranking is a page of search results.
type Ranking struct {
	Hits []Hit
	// Total is the number of sessions on all pages.
	Total int
	// Partial is true if the hits lack some clauses.
	Partial bool
}

// HitTurns is the most turns in a Hit.
const HitTurns = 3

// A Hit is a session that matches a query.
type Hit struct {
	Session *chroniclev1.Session
	// Clauses has bit i set if the session has clause i.
	Clauses uint64
	// Turns is up to three of its matching turns, with their index set: the best one, and then
	// those that have clauses which the ones before lack.
	Turns []*chroniclev1.Turn
}
