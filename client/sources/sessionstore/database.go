package sessionstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// A database is one consistent view of a store that its owner may be writing to.
type database struct {
	db     *sql.DB
	tx     *sql.Tx
	tables map[string]bool
	// scratch is the folder of a copy, if the original could not be opened.
	scratch string
}

// open never writes to a store. Where SQLite would have to, in order to read its write-ahead log, a copy is read.
func open(ctx context.Context, path string) (*database, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%w: not a regular file", sources.ErrNotALog)
	}
	exists := func(suffix string) bool {
		info, err := os.Stat(path + suffix)
		return err == nil && info.Size() > 0
	}
	switch {
	case !exists("-wal") && !exists("-journal"):
		// The file has everything. Told that it cannot change, SQLite makes no side files.
		return connect(ctx, path, "mode=ro&immutable=1")
	case exists("-shm") || !exists("-wal"):
		if d, err := connect(ctx, path, "mode=ro&_pragma=busy_timeout(2000)"); err == nil {
			return d, nil
		}
	}
	return connectToCopy(ctx, path)
}

func connectToCopy(ctx context.Context, path string) (d *database, err error) {
	scratch, err := os.MkdirTemp("", "chronicle-store-")
	if err != nil {
		return nil, err
	}
	copied := filepath.Join(scratch, fileName)
	for _, suffix := range []string{"", "-wal", "-journal"} {
		err = errors.Join(err, copyFile(path+suffix, copied+suffix))
	}
	if err == nil {
		d, err = connect(ctx, copied, "")
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	d.scratch = scratch
	return d, nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if sources.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

func connect(ctx context.Context, path, options string) (*database, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	d := &database{tables: map[string]bool{}}
	if d.db, err = sql.Open("sqlite", name.String()); err != nil {
		return nil, err
	}
	if d.tx, err = d.db.BeginTx(ctx, nil); err == nil {
		err = d.each(ctx, "SELECT name FROM sqlite_master WHERE type = 'table'", nil, func(r row) { d.tables[r["name"]] = true })
	}
	if err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *database) close() {
	if d.tx != nil {
		_ = d.tx.Rollback() // nothing was written
	}
	d.db.Close()
	if d.scratch != "" {
		_ = os.RemoveAll(d.scratch)
	}
}

// A row has each column's text by its name. One that is NULL, or that this version lacks, is empty.
type row map[string]string

func (r row) label(column string) string { return extract.PlainLabel(r[column]) }

func (r row) time(column string) time.Time { return extract.ParseTime(r[column]) }

func (r row) tokens(column string) *int64 { return extract.Tokens(rawjson.Value(r[column])) }

func (d *database) each(ctx context.Context, query string, arguments []any, visit func(row)) error {
	rows, err := d.tx.QueryContext(ctx, query, arguments...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		r := make(row, len(columns))
		for i, column := range columns {
			r[column] = values[i].String
		}
		visit(r)
	}
	return rows.Err()
}
