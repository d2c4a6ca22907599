package search

import (
	"context"
	"time"

	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/sqlite"
)

// ErrDamaged is the cause when a SQLite store cannot be read, and RebuildSQLite is the cure.
var ErrDamaged = store.ErrCorrupt

// SQLite is the service on a store in one file.
type SQLite struct {
	*Service
	file *sqlite.Store
}

// OpenSQLite starts the service on the store at path, which it creates if need be.
func OpenSQLite(ctx context.Context, path string, now func() time.Time) (*SQLite, error) {
	file, err := sqlite.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return onFile(file, now), nil
}

// RebuildSQLite moves a damaged store aside, and starts the service on a new one that has what
// could still be read. It returns where the damaged file is now.
func RebuildSQLite(ctx context.Context, path string, now func() time.Time) (*SQLite, string, error) {
	file, aside, err := sqlite.Rebuild(ctx, path, now())
	if err != nil {
		return nil, aside, err
	}
	return onFile(file, now), aside, nil
}

func onFile(file *sqlite.Store, now func() time.Time) *SQLite {
	return &SQLite{Service: newService(file, file, now), file: file}
}

// StoreID identifies the database. One that was deleted or rebuilt has a new id.
func (s *SQLite) StoreID() string { return s.file.ID() }

// Check reads the whole store, and returns ErrDamaged if any of it is.
func (s *SQLite) Check(ctx context.Context) error { return s.file.Check(ctx) }
