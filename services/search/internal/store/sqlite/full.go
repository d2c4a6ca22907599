package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// openFull opens a store on a disk that has no room even for the shared index of the write-ahead log.
// Readers then build that index in their own memory, and every write fails with the cause.
func openFull(ctx context.Context, path string, cause error) (*Store, error) {
	reader, err := connect(path, "mode=ro&readonly_shm=1&_pragma=temp_store(MEMORY)")
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, reader: reader, writer: sql.OpenDB(refusal{store.ErrFull})}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%w; free some space", cause), s.Close())
	}
	return s, nil
}

// A refusal is a database that no connection can be made to.
type refusal struct{ cause error }

func (r refusal) Connect(context.Context) (driver.Conn, error) { return nil, r.cause }
func (r refusal) Open(string) (driver.Conn, error)             { return nil, r.cause }
func (r refusal) Driver() driver.Driver                        { return r }
