// Package frequency gives SQLite connections an FTS5 auxiliary function:
//
//	frequency(table, weight of the first column, of the second, ...)
//
// is the weighted number of times that the query's phrases are in the row. FTS5's own bm25 runs a
// statement for each row to learn its length, which is most of a search for a common word.
//
// The driver has no API for such functions, so this uses SQLite's C one, as translated to Go.
// See https://www.sqlite.org/fts5.html#custom_auxiliary_functions.
package frequency

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Connector wraps one of modernc.org/sqlite's, and adds the function to each connection.
type Connector struct{ driver.Connector }

// Connect implements driver.Connector.
func (c Connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	// The ping reads the schema, so that a damaged file is reported as the driver's own error.
	if err := conn.(driver.Pinger).Ping(ctx); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	handle := uintptr(reflect.ValueOf(conn).Elem().FieldByName("db").Uint())
	if code := register(handle); code != sqlite3.SQLITE_OK {
		return nil, errors.Join(fmt.Errorf("add the frequency function: SQLite's error %d", code), conn.Close())
	}
	return conn, nil
}

// as converts between the translation's addresses and Go's pointers and functions. The addresses
// are outside Go's heap, and the functions are not closures, so neither can move or be collected.
func as[To, From any](value From) To { return *(*To)(unsafe.Pointer(&value)) }

// scratch is where register keeps what SQLite reads and writes.
type scratch struct {
	statement, api     uintptr
	query, kind, title [16]byte
}

func register(db uintptr) int32 {
	tls := libc.NewTLS()
	defer tls.Close()
	const size = int(unsafe.Sizeof(scratch{}))
	s := as[*scratch](tls.Alloc(size))
	defer tls.Free(size)
	*s = scratch{}
	copy(s.query[:], "SELECT fts5(?1)")
	copy(s.kind[:], "fts5_api_ptr")
	copy(s.title[:], "frequency")

	if code := sqlite3.Xsqlite3_prepare_v2(tls, db, as[uintptr](&s.query), -1, as[uintptr](&s.statement), 0); code != sqlite3.SQLITE_OK {
		return code
	}
	sqlite3.Xsqlite3_bind_pointer(tls, s.statement, 1, as[uintptr](&s.api), as[uintptr](&s.kind), 0)
	sqlite3.Xsqlite3_step(tls, s.statement)
	if code := sqlite3.Xsqlite3_finalize(tls, s.statement); code != sqlite3.SQLITE_OK {
		return code
	}
	create := as[func(tls *libc.TLS, api, name, data, function, destroy uintptr) int32](as[*sqlite3.Tfts5_api](s.api).FxCreateFunction)
	return create(tls, s.api, as[uintptr](&s.title), 0, as[uintptr](frequency), 0)
}

// A position is where FTS5 says that a phrase is. Its column is negative after the last.
type position struct {
	iterator       sqlite3.TFts5PhraseIter
	column, offset int32
}

func frequency(tls *libc.TLS, api *sqlite3.TFts5ExtensionApi, row, result uintptr, count int32, arguments *uintptr) {
	phrases := as[func(tls *libc.TLS, row uintptr) int32](api.FxPhraseCount)
	first := as[func(tls *libc.TLS, row uintptr, phrase int32, iterator *sqlite3.TFts5PhraseIter, column, offset *int32) int32](api.FxPhraseFirst)
	next := as[func(tls *libc.TLS, row uintptr, iterator *sqlite3.TFts5PhraseIter, column, offset *int32)](api.FxPhraseNext)

	const size = int(unsafe.Sizeof(position{}))
	at, weights := as[*position](tls.Alloc(size)), unsafe.Slice(arguments, count)
	defer tls.Free(size)
	var sum float64
	for phrase := range phrases(tls, row) {
		if code := first(tls, row, phrase, &at.iterator, &at.column, &at.offset); code != sqlite3.SQLITE_OK {
			sqlite3.Xsqlite3_result_error_code(tls, result, code)
			return
		}
		for ; at.column >= 0 && at.column < count; next(tls, row, &at.iterator, &at.column, &at.offset) {
			sum += sqlite3.Xsqlite3_value_double(tls, weights[at.column])
		}
	}
	sqlite3.Xsqlite3_result_double(tls, result, sum)
}
