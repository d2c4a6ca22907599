// Package journal keeps what a laptop needs to link commits to turns, in a file that never leaves it: fingerprints
// of the lines that agents wrote, and what was read of each clone. It holds no line of any file.
package journal

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"database/sql"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/proto"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/chronicle/chronicle/internal/logparse/linehash"
)

// format is the version of the schema.
const format = 1

//go:embed schema.sql
var schema string

// A Journal is open for use. Several processes may have one open.
type Journal struct {
	Fingerprinter
	db *sql.DB
}

// Path returns where the journal is kept under a home folder.
func Path(home string) string { return filepath.Join(home, "git.db") }

// Exists reports whether anything was ever recorded under a home folder.
func Exists(home string) bool {
	_, err := os.Stat(Path(home))
	return err == nil
}

// Open opens the journal under a home folder, and creates it if there is none.
func Open(ctx context.Context, home string) (*Journal, error) {
	path := Path(home)
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil { // SQLite would make it readable by all
		_ = file.Close()
	}
	// secure_delete zeroes freed pages, so that a deleted session leaves the file.
	const options = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=secure_delete(ON)&_pragma=foreign_keys(ON)"
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), RawQuery: options}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	j := &Journal{db: db}
	if err := j.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	return j, nil
}

func (j *Journal) prepare(ctx context.Context) error {
	var found int
	err := j.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found)
	if err == nil && found == 0 {
		err = j.write(ctx, create)
	}
	if err != nil {
		return err
	} else if found > format {
		return errors.New("a newer release of Chronicle wrote it")
	}
	var key []byte
	if err := j.db.QueryRowContext(ctx, "SELECT key FROM secret").Scan(&key); err != nil {
		return err
	}
	j.block, err = aes.NewCipher(key)
	return err
}

func create(ctx context.Context, tx *sql.Tx) error {
	var found int
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found); err != nil || found != 0 {
		return err // or another process came first
	}
	if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", schema, format)); err != nil {
		return err
	}
	key := make([]byte, aes.BlockSize)
	_, _ = rand.Read(key) // it never fails
	_, err := tx.ExecContext(ctx, "INSERT INTO secret VALUES (?)", key)
	return err
}

// Damaged reports whether an error says that the journal's file cannot be read as one.
func Damaged(err error) bool {
	const primaryCode = 0xff
	failure, ok := errors.AsType[*sqlite.Error](err)
	return errors.Is(err, proto.Error) || ok && (failure.Code()&primaryCode == sqlite3.SQLITE_CORRUPT || failure.Code() == sqlite3.SQLITE_NOTADB)
}

// Close releases the journal.
func (j *Journal) Close() error { return j.db.Close() }

func (j *Journal) write(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	tx, err := j.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(ctx, tx); err != nil {
		_ = tx.Rollback() // the first failure is the one to tell
		return err
	}
	return tx.Commit()
}

// each runs a query, and calls scan for each row.
func (j *Journal) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := j.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Fact returns what SetFact last kept under a name, or "".
func (j *Journal) Fact(ctx context.Context, name string) (value string, err error) {
	err = j.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&value) }, "SELECT value FROM facts WHERE name = ?", name)
	return value, err
}

// SetFact keeps a small value under a name.
func (j *Journal) SetFact(ctx context.Context, name, value string) error {
	_, err := j.db.ExecContext(ctx, "INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value)
	return err
}

// A Fingerprinter turns digests into fingerprints under a journal's own key, so that those of one laptop
// cannot be compared with another's or with a table of known lines.
type Fingerprinter struct{ block cipher.Block }

// Lines replaces the digests of lines with their fingerprints, which keep the lines' weights. It returns the list.
func (f Fingerprinter) Lines(digests []uint64) []uint64 {
	block := make([]byte, aes.BlockSize)
	for i, digest := range digests {
		clear(block)
		binary.LittleEndian.PutUint64(block, digest)
		f.block.Encrypt(block, block)
		digests[i] = binary.LittleEndian.Uint64(block)&^linehash.WeightBits | digest&linehash.WeightBits
	}
	return digests
}

// Text returns the fingerprint of a name or a subject, in any letter case. That of an empty one is zero.
func (f Fingerprinter) Text(text string) uint64 {
	if text = strings.ToLower(strings.TrimSpace(text)); text == "" {
		return 0
	}
	return f.Lines([]uint64{xxhash.Sum64String(text)})[0]
}
