package logfile

import "hash/maphash"

// Seen is a set of record ids. It forgets its older half when it is full, so that its memory is bounded.
type Seen struct {
	newer, older map[uint64]struct{}
}

const keysPerHalf = 400_000

var keySeed = maphash.MakeSeed()

// Add reports whether key is new.
func (r *Seen) Add(key []byte) bool {
	hash := maphash.Bytes(keySeed, key)
	if _, ok := r.older[hash]; ok {
		return false
	}
	if r.newer == nil || len(r.newer) == keysPerHalf {
		r.older, r.newer = r.newer, make(map[uint64]struct{}, 200)
	}
	before := len(r.newer)
	r.newer[hash] = struct{}{}
	return len(r.newer) > before
}

// Has reports whether key was added.
func (r *Seen) Has(key []byte) bool {
	hash := maphash.Bytes(keySeed, key)
	_, older := r.older[hash]
	_, newer := r.newer[hash]
	return older || newer
}
