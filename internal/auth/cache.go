package auth

import (
	"context"
	"crypto/sha256"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// CacheTime is how long a verdict is reused. A token passes through at most two caches, a
	// service's own and the search service's, so a revocation holds everywhere within twice this.
	CacheTime    = 10 * time.Second
	cachedTokens = 10_000
)

// A Cache is a Verifier that remembers for a short while which tokens another accepted.
type Cache struct {
	verifier Verifier
	now      func() time.Time
	verdicts *lru.Cache[[sha256.Size]byte, verdict]
}

type verdict struct {
	caller Caller
	until  time.Time
}

// NewCache returns a cache in front of a verifier.
func NewCache(verifier Verifier, now func() time.Time) *Cache {
	verdicts, _ := lru.New[[sha256.Size]byte, verdict](cachedTokens) // it fails only for a size below one
	return &Cache{verifier: verifier, now: now, verdicts: verdicts}
}

// Verify implements Verifier.
func (c *Cache) Verify(ctx context.Context, token string) (Caller, error) {
	key, now := sha256.Sum256([]byte(token)), c.now()
	if v, ok := c.verdicts.Get(key); ok && now.Before(v.until) && now.Before(v.caller.Token.GetExpireTime().AsTime()) {
		return v.caller, nil
	}
	caller, err := c.verifier.Verify(ctx, token)
	if err == nil {
		c.verdicts.Add(key, verdict{caller, now.Add(CacheTime)})
	}
	return caller, err
}

// Clear forgets every verdict.
func (c *Cache) Clear() { c.verdicts.Purge() }
