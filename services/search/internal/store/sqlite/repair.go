package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Check reads the whole store, and returns store.ErrCorrupt if any of it is damaged.
func (s *Store) Check(ctx context.Context) error {
	return transact(ctx, s.reader, func(t *txn) error {
		var verdict string
		if _, err := t.one(`PRAGMA quick_check(1)`, nil, &verdict); err != nil {
			return err
		} else if verdict != "ok" {
			return fmt.Errorf("%w: %s", store.ErrCorrupt, verdict)
		}
		// SQLite checks its structure but has no checksums, so damage inside a value needs ours.
		var digest int64
		var first, second sql.RawBytes
		mismatch := fmt.Errorf("%w: a record does not match its checksum", store.ErrCorrupt)
		err := t.each(`SELECT digest, body FROM turns`, nil, []any{&digest, &first}, func() error {
			if xxhash.Sum64(first) != uint64(digest) {
				return mismatch
			}
			return nil
		})
		if err != nil {
			return err
		}
		return t.each(`SELECT digest, session, rest FROM sessions LEFT JOIN heads USING (pk)`, nil, []any{&digest, &first, &second}, func() error {
			if headDigest(first, second) != digest {
				return mismatch
			}
			return nil
		})
	})
}

// Rebuild moves a damaged store aside and starts a new one with every session that can still be
// read from it. Deletions hold, through the journal. It returns where the damaged file is now, or ""
// if that had a deleted session in it and is gone.
func Rebuild(ctx context.Context, path string, now time.Time) (*Store, string, error) {
	aside := path + damagedInfix + now.UTC().Format(damagedTime)
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, "", fmt.Errorf("move the damaged store aside: %w", err)
		}
	}
	s, err := openFile(ctx, path)
	if err != nil {
		return nil, aside, err
	}
	damaged, err := connect(aside, "_pragma=query_only(ON)")
	if err != nil {
		return nil, aside, errors.Join(err, s.Close())
	}
	hasDeleted := s.missedDeletion(ctx, damaged)
	err = s.salvage(ctx, damaged)
	_ = damaged.Close() // it was only read
	if err != nil {
		return nil, aside, errors.Join(fmt.Errorf("copy what is readable: %w", err), s.Close())
	}
	if hasDeleted && s.discardDamaged(everyRepair) == nil {
		aside = ""
	}
	return s, aside, nil
}

// salvage copies sessions one at a time, so that a bad page costs only the sessions on it. Errors
// in reading are expected; only errors in writing are returned.
func (s *Store) salvage(ctx context.Context, damaged *sql.DB) error {
	var last int64
	for _, table := range []string{"heads", "sessions"} {
		var pk int64
		if damaged.QueryRowContext(ctx, `SELECT max(pk) FROM `+table).Scan(&pk) == nil && pk < 1<<24 {
			last = max(last, pk)
		}
	}
	return transact(ctx, s.writer, func(to *txn) error {
		for pk := int64(1); pk <= last; pk++ {
			var writes []*store.Write
			_ = transact(ctx, damaged, func(from *txn) (err error) {
				writes, err = from.readable(ctx, pk)
				return err
			})
			for _, w := range writes {
				if _, err := to.put(ctx, w); err != nil {
					return err
				}
			}
		}
		return errors.Join(to.salvageRecords(ctx, damaged), to.salvageSpans(ctx, damaged), ctx.Err())
	})
}

// readable returns the writes that would store a session again, as far as its copies can be read whole.
func (t *txn) readable(ctx context.Context, pk int64) ([]*store.Write, error) {
	head, err := t.head(pk)
	if err != nil {
		return nil, err
	}
	r := &rows{t: t, pk: pk}
	if _, err := r.States(ctx); err != nil {
		return nil, err
	}
	var writes []*store.Write
	for _, stored := range head.GetCopies() {
		turns, err := r.Load(ctx, stored.GetCopy().GetTurnHashes())
		if err != nil {
			return writes, err
		}
		w, err := store.NewWrite(head.GetSession().GetOwner(), &chroniclev1.Upload{Copy: stored.GetCopy(), Turns: turns})
		if err != nil {
			return writes, err
		}
		writes = append(writes, w)
	}
	if withdrawal := head.GetWithdrawal(); withdrawal != chroniclev1.Withdrawal_WITHDRAWAL_UNSPECIFIED {
		writes = append(writes, store.NewWithdrawal(store.KeyOf(head.GetSession()), withdrawal))
	}
	return writes, nil
}
