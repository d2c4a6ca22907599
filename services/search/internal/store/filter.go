package store

import (
	"strings"
	"sync"
	"time"
)

// A Filter selects turns. A zero field selects all, except the first two.
type Filter struct {
	// Owner's sessions are in the filter, and so are those that Shared lists, if it is not nil.
	Owner  string
	Shared *Shared
	// Since and Until bound a turn's time, to the millisecond. Until is excluded.
	Since, Until time.Time
	// Repository is in lower case. It matches a turn's repository in any case, whole or from a slash on,
	// and the name of the folder of a turn that has none.
	Repository string
	Branch     string
	Agent      string
}

// SelectsTurns reports whether the filter can pass some turns of a session and not others.
func (f Filter) SelectsTurns() bool {
	return !f.Since.IsZero() || !f.Until.IsZero() || f.Repository != "" || f.Branch != ""
}

// Allows reports whether a session, given the sole repository in its head, is the owner's or is shared.
func (f Filter) Allows(key Key, soleRepository string) bool {
	return key.Owner == f.Owner || f.Shared != nil && (f.Shared.Sessions[key] || f.Shared.Repositories[OwnedRepository{key.Owner, soleRepository}])
}

// Passes reports whether a row is placed and within the filter's period, repository and branch.
func (f Filter) Passes(row RowState) bool {
	return row.Placement != 0 &&
		(f.Since.IsZero() || row.Time >= f.Since.UnixMilli()) && (f.Until.IsZero() || row.Time < f.Until.UnixMilli()) &&
		(f.Repository == "" || strings.HasSuffix("/"+row.Repository, "/"+f.Repository)) && (f.Branch == "" || row.Branch == f.Branch)
}

// An OwnedRepository names those of an owner's sessions that worked in one repository and no other.
type OwnedRepository struct {
	// Repository is in lower case, and not empty.
	Owner, Repository string
}

// Shared is the sessions that a reader has been granted. It must not change once it is in a Filter.
type Shared struct {
	Sessions     map[Key]bool
	Repositories map[OwnedRepository]bool

	once    sync.Once
	encoded any
}

// Encoded returns an engine's own form of a Shared. It is worked out once, since one Shared may
// list thousands of grants and serve many queries.
func Encoded[T any](shared *Shared, encode func(*Shared) T) T {
	shared.once.Do(func() { shared.encoded = encode(shared) })
	return shared.encoded.(T)
}
