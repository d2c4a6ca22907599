package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A repair keeps the damaged file, for whoever wants to get more out of it by hand. No session can
// be taken out of a damaged file with any certainty, so the next removal discards all of it.
const (
	damagedInfix = ".damaged-"
	damagedTime  = "20060102-150405.000"
)

// damagedFiles returns the files that repairs set aside, with the time of each repair.
func (s *Store) damagedFiles() (map[string]time.Time, error) {
	folder, name := filepath.Split(s.path)
	entries, err := os.ReadDir(filepath.Clean(folder))
	files := map[string]time.Time{}
	for _, entry := range entries {
		when, isDamaged := strings.CutPrefix(entry.Name(), name+damagedInfix)
		repaired, err := time.Parse(damagedTime, strings.TrimSuffix(strings.TrimSuffix(when, "-wal"), "-shm"))
		if isDamaged && err == nil {
			files[filepath.Join(folder, entry.Name())] = repaired
		}
	}
	return files, err
}

// discardDamaged removes the damaged files of the repairs that the test picks.
func (s *Store) discardDamaged(picks func(repaired time.Time) bool) error {
	files, err := s.damagedFiles()
	for path, repaired := range files {
		if !picks(repaired) {
			continue
		}
		if failed := os.Remove(path); !errors.Is(failed, os.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	if err != nil {
		return fmt.Errorf("remove the damaged store, which may hold deleted text: %w", err)
	}
	return nil
}

func everyRepair(time.Time) bool { return true }

// scrubRemoved is scrub for after sessions were removed, which a damaged file may also have.
func (s *Store) scrubRemoved(ctx context.Context) error {
	return errors.Join(s.scrub(ctx), s.discardDamaged(everyRepair))
}

// discardOutdated removes the damaged files that a deletion left behind, because it was cut short
// or was made by a release that kept them.
func (s *Store) discardOutdated() {
	if journal, err := os.Stat(s.journalPath()); err == nil {
		// A file that cannot be removed must not keep the history shut. The next deletion reports it.
		_ = s.discardDamaged(journal.ModTime().After)
	}
}

// missedDeletion reports whether the journal has a deletion that the damage kept a store from carrying out.
func (s *Store) missedDeletion(ctx context.Context, damaged *sql.DB) bool {
	var applied int64
	journal, err := os.Stat(s.journalPath())
	return err == nil && damaged.QueryRowContext(ctx, `SELECT value FROM meta WHERE key = 'journal_size'`).Scan(&applied) == nil && applied < journal.Size()
}
