// Package sqlite is the store in one file, for a laptop or a single server.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Store implements store.Store.
type Store struct {
	path string
	id   string
	// writer has one connection, so this process's writers queue here and not on SQLite's lock.
	writer *sql.DB
	reader *sql.DB
	// turnsAtOnce is how many turns of an import are indexed together.
	turnsAtOnce int
}

var _ store.Store = (*Store)(nil)

// Open opens the store at path, creating it or bringing it up to date as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	s, err := openFile(ctx, path)
	if errors.Is(err, store.ErrFull) {
		return openFull(ctx, path, err)
	} else if err == nil {
		s.discardOutdated()
	}
	return s, err
}

func openFile(ctx context.Context, path string) (*Store, error) {
	// SQLite gives its side files the mode of the database, so creating that first keeps all of them private.
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	s := &Store{path: path, turnsAtOnce: usualTurnsAtOnce}
	var err error
	// secure_delete zeroes freed pages, which is how deleted text leaves the file.
	if s.writer, err = connect(path, "_txlock=immediate&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)&_pragma=journal_size_limit(8388608)"); err != nil {
		return nil, err
	}
	s.writer.SetMaxOpenConns(1)
	if s.reader, err = connect(path, "_pragma=query_only(ON)&_pragma=cache_size(-8192)"); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	s.reader.SetMaxOpenConns(readers)
	s.reader.SetMaxIdleConns(readers)
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, classify(err)), s.Close())
	}
	return s, nil
}

const readers = 8

// A commit need not wait for its file's times to reach the disk. Where there is no such call, commits use fsync.
func init() { _, _ = sqlite.Fdatasync(true) }

// createPrivate creates an empty file if there is none. It must not open one that exists, as
// closing that would release the locks of this process's other connections.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func connect(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(120000)&" + options}
	connector, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// ID identifies this database. A store that was deleted or rebuilt has a new one.
func (s *Store) ID() string { return s.id }

// Ping implements store.Store.
func (s *Store) Ping(ctx context.Context) error { return classify(s.reader.PingContext(ctx)) }

// Close implements store.Store.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// transact runs fn in a transaction, so that it reads one snapshot or writes all or nothing.
func transact(ctx context.Context, db *sql.DB, fn func(*txn) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return classify(err)
	}
	t := &txn{tx: tx, statements: map[string]*sql.Stmt{}, stale: map[int64][]int64{}}
	if err = fn(t); err == nil {
		err = t.unindexStale()
	}
	if err != nil {
		_ = tx.Rollback() // the first error is the one that matters
		return errors.Join(ctx.Err(), classify(err))
	}
	return classify(tx.Commit())
}

// classify marks the errors that callers act on.
func classify(err error) error {
	var cause *sqlite.Error
	if !errors.As(err, &cause) || errors.Is(err, store.ErrCorrupt) || errors.Is(err, store.ErrUnavailable) {
		return err
	}
	if cause.Code() == sqlite3.SQLITE_FULL || cause.Code() == sqlite3.SQLITE_IOERR_SHMSIZE {
		return store.ErrFull
	}
	switch cause.Code() & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%w: %w", store.ErrCorrupt, err)
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY:
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}
	return err
}
