package sqlite

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// The journal is a file beside the database with a line for each tombstone, so that deletions hold
// even if the database is lost and rebuilt from the logs. It is written before the database, which
// records how much of it has been applied.

type journalLine struct {
	Owner string `json:"owner"`
	ID    string `json:"id"`
}

func (s *Store) journalPath() string { return s.path + ".deleted" }

// appendJournal runs inside the write transaction, whose lock keeps other processes out of the file.
func (s *Store) appendJournal(t *txn, keys []store.Key) error {
	lines := bytes.NewBufferString("\n") // ends a line that a crash cut short
	for _, key := range keys {
		if err := json.NewEncoder(lines).Encode(journalLine(key)); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(s.journalPath(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	written, err := io.Copy(file, lines)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return t.exec(`UPDATE meta SET value = value + ? WHERE key = 'journal_size'`, written)
}

// eraseFromJournal drops an owner's lines. Like appendJournal, it runs inside the write transaction.
func (s *Store) eraseFromJournal(t *txn, owner string) error {
	journal, err := os.ReadFile(s.journalPath())
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var kept []byte
	for line := range bytes.Lines(journal) {
		if entry := (journalLine{}); json.Unmarshal(line, &entry) == nil && entry.Owner != owner {
			kept = append(kept, line...)
		}
	}
	file, err := os.OpenFile(s.journalPath()+".new", os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(kept)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), s.journalPath()); err != nil {
		return err
	}
	return t.exec(`UPDATE meta SET value = ? WHERE key = 'journal_size'`, len(kept))
}

func (s *Store) replayJournal(ctx context.Context, applied int64) error {
	if info, err := os.Stat(s.journalPath()); errors.Is(err, os.ErrNotExist) || err == nil && info.Size() == applied {
		return nil
	}
	removed := 0
	err := transact(ctx, s.writer, func(t *txn) error {
		journal, err := os.ReadFile(s.journalPath())
		if err != nil {
			return err
		}
		var keys []store.Key
		for line := range bytes.Lines(journal) {
			// A line that does not parse is blank, or a deletion that was never acknowledged.
			if entry := (journalLine{}); json.Unmarshal(line, &entry) == nil {
				keys = append(keys, store.Key(entry))
			}
		}
		if removed, err = t.remove(ctx, keys, true); err != nil {
			return err
		}
		return t.exec(`UPDATE meta SET value = ? WHERE key = 'journal_size'`, len(journal))
	})
	if err != nil || removed == 0 {
		return err
	}
	return s.scrub(ctx)
}
