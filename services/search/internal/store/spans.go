package store

import (
	"context"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Spans keeps the spans that sessions are folded from, each under its owner, trace and id. Removing a
// session, or erasing its owner, takes its spans too.
//
// When a write returns it is durable, and every later read sees it. After an error, any part of it may or
// may not have been applied.
type Spans interface {
	// PutSpans adds spans, or replaces those that have their keys. A span that names no session replaces
	// none, so that a second delivery cannot take a span out of the session that it has been given.
	PutSpans(ctx context.Context, spans []*chroniclev1.Span) error

	// RewriteSpans is like PutSpans, but skips a span that is gone or that has moved to another session.
	// With erase, the text being replaced must not linger in the engine's files.
	RewriteSpans(ctx context.Context, spans []*chroniclev1.Span, erase bool) error

	// FindSpans returns up to limit of the spans that a query selects, in no particular order.
	FindSpans(ctx context.Context, q SpanQuery, limit int) ([]*chroniclev1.Span, error)

	// CountSpans returns how many spans a query selects.
	CountSpans(ctx context.Context, q SpanQuery) (int, error)

	// DropSpans removes the spans that a query selects.
	DropSpans(ctx context.Context, q SpanQuery) error
}

// A SpanQuery selects spans. A zero field selects all, and an empty list that is not nil selects none.
type SpanQuery struct {
	Owner string
	// Sessions has "" for the spans whose session is not known.
	Sessions, Traces []string
	// EndedBefore is to the millisecond.
	EndedBefore time.Time
	// NotFilteredBy is a version of the secret filter.
	NotFilteredBy string
}
