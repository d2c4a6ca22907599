package sqlite

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"

	"github.com/gofrs/flock"

	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

//go:embed schema.sql
var schema string

// oldestFormat is the first format that was released.
const oldestFormat = 4

// upgrades takes a database from each format to the next, starting at oldestFormat. Only ever append to it.
var upgrades = [...]string{
	// To 5. With no analyzer's version, prepare merges every session from its copies again. That brings
	// back the turns that only a second machine had.
	`UPDATE meta SET value = 0 WHERE key = 'analyzer'`,
	// To 6. Vectors were of a turn's previews, and are made again for its passages. Turns may wait for the index.
	`DELETE FROM vectors; DROP INDEX vectors_by_model; ALTER TABLE vectors DROP COLUMN time; ALTER TABLE vectors DROP COLUMN mark;
	CREATE INDEX vectors_by_model ON vectors (model, id);
	CREATE TABLE unindexed (id INTEGER PRIMARY KEY, title TEXT, prompt TEXT, body TEXT, extras TEXT) STRICT`,
	// To 7. The index has its columns in another order, and a turn's body may have excerpts for previews.
	`DROP TABLE turn_index;
	CREATE VIRTUAL TABLE turn_index USING fts5 (body, title, prompt, extras, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '#'");
	INSERT INTO turn_index (turn_index, rank) VALUES ('hashsize', 8388608), ('automerge', 64), ('crisismerge', 128);
	UPDATE meta SET value = 0 WHERE key = 'analyzer'`,
}

// currentFormat is the format that schema.sql creates.
const currentFormat = oldestFormat + len(upgrades)

// prepare brings the format, the index and the tombstones up to date. When they are, it writes nothing.
func (s *Store) prepare(ctx context.Context) error {
	if err := s.migrate(ctx); err != nil {
		return err
	}
	var analyzer, journalSize int64
	err := s.reader.QueryRowContext(ctx, `SELECT
		(SELECT value FROM meta WHERE key = 'id'),
		(SELECT value FROM meta WHERE key = 'analyzer'),
		(SELECT value FROM meta WHERE key = 'journal_size')`).Scan(&s.id, &analyzer, &journalSize)
	if err != nil {
		return err
	}
	if analyzer != analysis.Version {
		if err := transact(ctx, s.writer, func(t *txn) error { return reindex(ctx, t) }); err != nil {
			return fmt.Errorf("rebuild the index: %w", err)
		}
	}
	if err := s.replayJournal(ctx, journalSize); err != nil {
		return err
	}
	// A store that cannot be written still answers from what is indexed.
	if err := s.indexLeftOver(ctx); !errors.Is(err, store.ErrUnavailable) {
		return err
	}
	return nil
}

func (s *Store) migrate(ctx context.Context) error {
	// Switching to WAL fails at once if another connection is busy, so processes take turns here.
	lock := flock.New(s.path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	var version int
	if err := s.reader.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	var steps []string
	switch {
	case version == currentFormat:
		return nil
	case version > currentFormat:
		return fmt.Errorf("the store has format %d and this release reads up to %d; upgrade Chronicle", version, currentFormat)
	case version == 0:
		steps = []string{schema}
	case version < oldestFormat:
		return fmt.Errorf("the store has format %d, which no release wrote; move it away, and the logs will be read again", version)
	default:
		steps = upgrades[version-oldestFormat:]
	}
	if _, err := s.writer.ExecContext(ctx, "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return transact(ctx, s.writer, func(t *txn) error {
		for _, step := range steps {
			if _, err := t.tx.ExecContext(ctx, step); err != nil {
				return err
			}
		}
		if err := t.exec(fmt.Sprint("PRAGMA user_version = ", currentFormat)); err != nil {
			return err
		}
		return t.exec(`INSERT OR IGNORE INTO meta VALUES ('id', ?), ('analyzer', ?), ('journal_size', 0)`, rand.Text(), analysis.Version)
	})
}

// reindex analyses every stored turn again.
func reindex(ctx context.Context, t *txn) error {
	if _, err := t.tx.ExecContext(ctx, `INSERT INTO turn_index (turn_index) VALUES ('delete-all'); UPDATE turns SET placement = 0`); err != nil {
		return err
	}
	pks, err := column[int64](t, `SELECT pk FROM sessions WHERE visible ORDER BY pk`)
	if err != nil {
		return err
	}
	for _, pk := range pks {
		head, err := t.head(pk)
		if err != nil {
			return err
		}
		if head, err = store.RebuildRows(ctx, head, &rows{t: t, pk: pk}); err != nil {
			return err
		}
		if err := t.saveHead(pk, head); err != nil {
			return err
		}
	}
	return t.exec(`UPDATE meta SET value = ? WHERE key = 'analyzer'`, analysis.Version)
}
