// Package cache keeps reports under keys that say all that they were made from. Nothing is ever
// invalidated, and losing an entry only costs time.
package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"golang.org/x/sync/singleflight"
)

// largest is the most bytes in a report that is worth keeping.
const largest = 1 << 20

// A Key names a report without giving away whose it is or what was asked.
type Key string

// NewKey returns the key for some plain values, such as strings, numbers and structs of them.
func NewKey(parts ...any) Key {
	encoded, _ := json.Marshal(parts) // plain values always encode
	sum := sha256.Sum256(encoded)
	return Key(hex.EncodeToString(sum[:]))
}

// A Store holds values for as long as it likes. It never fails: it forgets.
type Store interface {
	Get(ctx context.Context, key Key) ([]byte, bool)
	Set(ctx context.Context, key Key, value []byte)
}

// A Compute makes the value for a key. It reports false if the value answers its own request but
// may not be the one that the key describes.
type Compute func() (value []byte, fits bool, err error)

// A Cache computes each value once.
type Cache struct {
	store   Store
	flights singleflight.Group
	lookups metric.Int64Counter
}

// New returns a cache over a store.
func New(store Store) *Cache {
	// Creating an instrument fails only for a malformed name, and still returns one that works.
	lookups, _ := otel.Meter("chronicle/insights").Int64Counter("chronicle.insights.cache",
		metric.WithDescription("Reports looked up in the cache, by result: hit or miss."))
	return &Cache{store: store, lookups: lookups}
}

type flight struct {
	value []byte
	fits  bool
}

// Get returns the value for a key, which must not be changed. Concurrent calls with one key share
// one computation, but never its error or a value that does not fit.
func (c *Cache) Get(ctx context.Context, key Key, compute Compute) ([]byte, error) {
	result := "hit"
	defer func() { c.lookups.Add(ctx, 1, metric.WithAttributes(attribute.String("result", result))) }()
	led := false
	lead := func() (any, error) {
		led = true
		if value, ok := c.store.Get(ctx, key); ok {
			return flight{value, true}, nil
		}
		result = "miss"
		value, fits, err := compute()
		if err == nil && fits && len(value) <= largest {
			c.store.Set(ctx, key, value)
		}
		return flight{value, fits}, err
	}
	shared, err, _ := c.flights.Do(string(key), lead)
	if !led && (err != nil || !shared.(flight).fits) {
		shared, err = lead()
	}
	return shared.(flight).value, err
}
