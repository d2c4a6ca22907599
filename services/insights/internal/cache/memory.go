package cache

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
)

const memoryEntries = 64

type memory struct{ entries *lru.Cache[Key, []byte] }

// InMemory returns a store of the most recently used values.
func InMemory() Store {
	entries, _ := lru.New[Key, []byte](memoryEntries) // fails only for a size below one
	return memory{entries}
}

func (m memory) Get(_ context.Context, key Key) ([]byte, bool) { return m.entries.Get(key) }

func (m memory) Set(_ context.Context, key Key, value []byte) { m.entries.Add(key, value) }
