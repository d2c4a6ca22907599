package elastic

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A change to a session goes in up to five steps, each of them one request for all the sessions
// in a batch. Every write of a head is a compare-and-swap.
//
//  1. Claim: mark the head dirty, for the length of a lease. Other writers wait.
//  2. Write the new rows.
//  3. Commit: write the new head. If no rows are to go, it is clean and the change is done.
//  4. Delete the rows that the new head does not list.
//  5. Mark the head clean.
//
// So whichever step fails, the head lists only rows that exist, and is dirty if there may be
// others. Whoever next finds it dirty with its lease over, be it a writer or Sweep, looks at what
// rows there really are and lays them out again.
//
// A writer that outlives its lease cannot undo later work, because its rows carry the sequence
// number of its claim as their version. It loses at step 3, and clears up on its next attempt.

// A change is an edit to some sessions.
type change struct {
	keys []store.Key
	// edit is called again for a session that another writer got to first.
	edit func(context.Context, *draft) error
	// removes is true if the edit deletes every row, so that none is read and none may be missed.
	removes bool
}

// patience is how many leases a change waits for other writers.
const patience = 3

func (s *Store) change(ctx context.Context, c change) error {
	overtaken := map[store.Key]bool{}
	deadline := time.Now().Add(patience * s.lease)
	for wait := 5 * time.Millisecond; ; wait = min(2*wait, 250*time.Millisecond) {
		again, err := s.attempt(ctx, c, overtaken)
		if err != nil || len(again) == 0 {
			return err
		}
		if c.keys = again; time.Now().After(deadline) {
			return fmt.Errorf("%w: other writers keep %d sessions busy", store.ErrUnavailable, len(again))
		}
		if err := pause(ctx, wait+rand.N(wait)); err != nil {
			return err
		}
	}
}

// attempt returns the sessions that it could not change yet. It notes in overtaken those in which
// it may have left stray rows.
func (s *Store) attempt(ctx context.Context, c change, overtaken map[store.Key]bool) (again []store.Key, err error) {
	if len(c.keys) == 0 {
		return nil, nil
	}
	heads, err := get[headDocument](ctx, s, s.sessions, headAddresses(c.keys))
	if err != nil {
		return nil, err
	}
	b := &batch{store: s, source: heads[0].Index, target: s.writeAlias(heads[0].Index)}
	for i, head := range heads {
		d, err := b.newDraft(c.keys[i], head.Source, revision{head.Seq, head.Term})
		if err != nil {
			return nil, err
		}
		if d.claimLeft() > 0 {
			again = append(again, d.key)
			continue
		}
		d.doubtful = d.doubtful || overtaken[d.key] || c.removes
		b.drafts = append(b.drafts, d)
	}
	if err := b.run(ctx, c); err != nil {
		// Without an answer a request may still be under way, so then the lease has to run out.
		if errors.As(err, new(*refusal)) {
			b.release(ctx)
		}
		return nil, err
	}
	for _, d := range b.drafts {
		if d.lost {
			again, overtaken[d.key] = append(again, d.key), overtaken[d.key] || d.claimed
		}
	}
	return again, nil
}

func headAddresses(keys []store.Key) []address {
	addresses := make([]address, len(keys))
	for i, key := range keys {
		addresses[i] = headAddress(key)
	}
	return addresses
}
