package semantic

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	// cacheBytes holds about 150,000 turns.
	cacheBytes = 128 << 20
	// entryBytes is about what a turn takes besides its vectors.
	entryBytes = 128
	// unsettled is how far back from someone's latest turn their history usually changes.
	unsettled = 48 * time.Hour
	// keptFor is how long an unused entry stays, which is how an erased user's leaves memory.
	keptFor = 10 * time.Minute
)

// A cache keeps the vectors of the people who asked last. It compares them with the store's fingerprint
// on every use, so it never holds on to a removed turn past the next question, on any replica.
type cache struct {
	store store.Recall
	limit int

	mu      sync.Mutex
	entries *simplelru.LRU[cacheKey, cacheEntry]
	size    int
}

type cacheKey struct{ model, owner string }

type cacheEntry struct {
	turns []store.Embedded
	used  time.Time
}

func newCache(turns store.Recall, limit int) *cache {
	c := &cache{store: turns, limit: limit}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ cacheKey, e cacheEntry) { c.size -= sizeOf(e.turns) }) // the size is positive
	return c
}

// vectors returns what the store's Vectors would. The caller must not change it.
func (c *cache) vectors(ctx context.Context, model string, f store.Filter) ([]store.Embedded, error) {
	if f.SelectsTurns() || f.Agent != "" {
		return c.store.Vectors(ctx, model, f)
	}
	key := cacheKey{model, f.Owner}
	c.mu.Lock()
	known, _ := c.entries.Get(key)
	c.mu.Unlock()

	turns, err := c.refresh(ctx, model, f, known.turns)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	if size := sizeOf(turns); size > 0 && size <= c.limit {
		c.entries.Add(key, cacheEntry{turns, time.Now()})
		for c.size += size; c.size > c.limit; {
			c.entries.RemoveOldest()
		}
	}
	return turns, nil
}

// forget drops the entries that were last used before a time.
func (c *cache) forget(before time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e, ok := c.entries.GetOldest(); ok && e.used.Before(before); _, e, ok = c.entries.GetOldest() {
		c.entries.RemoveOldest()
	}
}

// refresh reads as little as will give the store's fingerprint: nothing, the latest turns, or all.
func (c *cache) refresh(ctx context.Context, model string, f store.Filter, known []store.Embedded) ([]store.Embedded, error) {
	if len(known) == 0 {
		return c.store.Vectors(ctx, model, f)
	}
	fingerprint, err := c.store.VectorFingerprint(ctx, model, f)
	if err != nil || fingerprint == store.FingerprintOf(known) {
		return known, err
	}
	var latest int64
	for _, turn := range known {
		latest = max(latest, turn.Time)
	}
	recent := f
	recent.Since = time.UnixMilli(latest).Add(-unsettled)
	turns, err := c.store.Vectors(ctx, model, recent)
	for _, turn := range known {
		if turn.Time < recent.Since.UnixMilli() {
			turns = append(turns, turn)
		}
	}
	if err != nil || fingerprint == store.FingerprintOf(turns) {
		return turns, err
	}
	return c.store.Vectors(ctx, model, f)
}

func sizeOf(turns []store.Embedded) (size int) {
	for _, turn := range turns {
		size += entryBytes + len(turn.Vectors)
	}
	return size
}
