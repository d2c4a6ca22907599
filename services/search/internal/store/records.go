package store

import (
	"context"
	"errors"
)

// ErrExists means that a record which was to be added has a key that is taken.
var ErrExists = errors.New("the record exists")

// Records keeps what is not a session: accounts, tokens, shares and the audit log. Package accounts
// gives them their meaning. It is safe for concurrent use, by several processes too.
//
// When a write returns it is durable, and every later read sees it. After an error, any part of
// it may or may not have been applied.
type Records interface {
	// PutRecords adds records, or replaces those that have their keys.
	PutRecords(ctx context.Context, records ...Record) error

	// AddRecords adds records and replaces none, so of two writers of one key only the first succeeds.
	// It fails with ErrExists if any key is taken.
	AddRecords(ctx context.Context, records ...Record) error

	// DeleteRecords removes records. One that is not there is no error.
	DeleteRecords(ctx context.Context, keys ...RecordKey) error

	// GetRecords returns those of the records that exist, without their tags.
	GetRecords(ctx context.Context, keys ...RecordKey) (map[RecordKey]Record, error)

	// FindRecords returns the records that a query selects, without their tags, by descending time and then by id.
	FindRecords(ctx context.Context, q RecordQuery) ([]Record, error)
}

// A RecordKey names a record.
type RecordKey struct {
	Kind, ID string
}

// A Record is a body that can be found by its key, its tags or its time.
type Record struct {
	RecordKey
	Tags []string
	// Time is in Unix microseconds.
	Time int64
	Body []byte
}

// A RecordQuery selects records of one kind. Any other zero field selects all.
type RecordQuery struct {
	Kind string
	// All is tags that a record must have, and Any tags of which it must have one.
	All, Any []string
	// Since and Until bound its time. Until is excluded.
	Since, Until int64
	// After is the last record of the page before.
	After *RecordCursor
	// Limit is the size of a page, from 1 to 10,000.
	Limit int
}

// A RecordCursor is a place in the order of FindRecords.
type RecordCursor struct {
	Time int64
	ID   string
}
