package semantic

import (
	"context"
	"sync/atomic"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	// Before each batch, background work waits for a lull in searches and uploads.
	lull = 300 * time.Millisecond
	// On a server that never has one, it goes on after longestWait, or after longestWaitInSync while somebody is sending a backlog.
	longestWait, longestWaitInSync = 2 * time.Second, 20 * time.Second
	// betweenBatches is the longest that a sync is expected to take over its next batch.
	betweenBatches = 2 * time.Second
)

// A watchedStore notes when somebody last searched or wrote.
type watchedStore struct {
	store.Store
	// lastUsed is that time, and lastPromised the time of the last write that said more would follow.
	lastUsed, lastPromised instant
	written                chan struct{}
}

func watch(turns store.Store) *watchedStore {
	return &watchedStore{Store: turns, written: make(chan struct{}, 1)}
}

// An instant is a time that several goroutines set and read.
type instant struct{ unixMilli atomic.Int64 }

func (i *instant) set() { i.unixMilli.Store(time.Now().UnixMilli()) }

func (i *instant) since() time.Duration { return time.Since(time.UnixMilli(i.unixMilli.Load())) }

// Store returns the index's store. Background work gives way to the searches and writes that go through it.
func (x *Index) Store() store.Store { return x.store }

// Written receives once any number of uploads have become searchable, and so are ready for KeepUp.
func (x *Index) Written() <-chan struct{} { return x.store.written }

func (s *watchedStore) Search(ctx context.Context, q query.Query, f store.Filter, offset, limit int) (store.Ranking, error) {
	defer s.lastUsed.set()
	return s.Store.Search(ctx, q, f, offset, limit)
}

func (s *watchedStore) Occurrences(ctx context.Context, clauses []query.Clause, f store.Filter) (store.Occurrences, error) {
	defer s.lastUsed.set()
	return s.Store.Occurrences(ctx, clauses, f)
}

func (s *watchedStore) Put(ctx context.Context, writes []*store.Write, opts store.PutOptions) ([]*chroniclev1.UploadResult, error) {
	defer s.lastUsed.set()
	if opts.More {
		s.lastPromised.set()
		defer s.lastPromised.set()
	} else {
		defer s.announceWrite()
	}
	return s.Store.Put(ctx, writes, opts)
}

func (s *watchedStore) announceWrite() {
	select {
	case s.written <- struct{}{}:
	default: // one is waiting already
	}
}

func (s *watchedStore) awaitLull(ctx context.Context) {
	for start := time.Now(); ctx.Err() == nil && s.outweighs(time.Since(start)); {
		select {
		case <-ctx.Done():
		case <-time.After(lull / 2):
		}
	}
}

// outweighs reports whether the store's use goes before background work that has waited so long.
func (s *watchedStore) outweighs(waited time.Duration) bool {
	return s.lastUsed.since() < lull && waited < longestWait || s.lastPromised.since() < betweenBatches && waited < longestWaitInSync
}
