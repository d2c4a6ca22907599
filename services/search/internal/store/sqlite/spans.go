package sqlite

import (
	"context"
	"database/sql"
	"fmt"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	putSpan = `INSERT INTO spans VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT DO UPDATE SET session = ?4, end_time = ?5, filter_version = ?6, body = ?7 WHERE ?4 != ''`
	rewriteSpan = `UPDATE spans SET end_time = ?5, filter_version = ?6, body = ?7 WHERE owner = ?1 AND trace = ?2 AND span = ?3 AND session = ?4`
)

// PutSpans implements store.Spans.
func (s *Store) PutSpans(ctx context.Context, spans []*chroniclev1.Span) error {
	return transact(ctx, s.writer, func(t *txn) error { return t.writeSpans(putSpan, spans...) })
}

// RewriteSpans implements store.Spans.
func (s *Store) RewriteSpans(ctx context.Context, spans []*chroniclev1.Span, erase bool) error {
	err := transact(ctx, s.writer, func(t *txn) error { return t.writeSpans(rewriteSpan, spans...) })
	if err != nil || !erase {
		return err
	}
	return s.scrub(ctx)
}

func (t *txn) writeSpans(statement string, spans ...*chroniclev1.Span) error {
	for _, span := range spans {
		body, err := proto.Marshal(span)
		if err == nil {
			err = t.exec(statement, span.GetOwner(), span.GetTraceId(), span.GetSpanId(), span.GetSessionId(),
				span.GetPart().GetEndTime().AsTime().UnixMilli(), span.GetPart().GetFilterVersion(), body)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func spansWhere(q store.SpanQuery) condition {
	where := condition{sql: "TRUE"}
	if q.Owner != "" {
		where = where.and("owner = ?", q.Owner)
	}
	if q.Sessions != nil {
		where = where.and("session IN (SELECT value FROM json_each(?))", list(q.Sessions))
	}
	if q.Traces != nil {
		where = where.and("trace IN (SELECT value FROM json_each(?))", list(q.Traces))
	}
	if !q.EndedBefore.IsZero() {
		where = where.and("end_time < ?", q.EndedBefore.UnixMilli())
	}
	if q.NotFilteredBy != "" { // unlike !=, this uses the index
		where = where.and("(filter_version < ? OR filter_version > ?)", q.NotFilteredBy, q.NotFilteredBy)
	}
	return where
}

// FindSpans implements store.Spans.
func (s *Store) FindSpans(ctx context.Context, q store.SpanQuery, limit int) (spans []*chroniclev1.Span, err error) {
	where := spansWhere(q)
	err = transact(ctx, s.reader, func(t *txn) error {
		var body sql.RawBytes
		return t.each(`SELECT body FROM spans WHERE `+where.sql+` LIMIT ?`, append(where.args, limit), []any{&body}, func() error {
			span := &chroniclev1.Span{}
			if spans = append(spans, span); proto.Unmarshal(body, span) != nil {
				return fmt.Errorf("%w: a span does not decode", store.ErrCorrupt)
			}
			return nil
		})
	})
	return spans, err
}

// CountSpans implements store.Spans.
func (s *Store) CountSpans(ctx context.Context, q store.SpanQuery) (count int, err error) {
	where := spansWhere(q)
	err = s.reader.QueryRowContext(ctx, `SELECT count(*) FROM spans WHERE `+where.sql, where.args...).Scan(&count)
	return count, classify(err)
}

// DropSpans implements store.Spans. Spans are in no index, so only the write-ahead log has to let go of them.
func (s *Store) DropSpans(ctx context.Context, q store.SpanQuery) error {
	where := spansWhere(q)
	result, err := s.writer.ExecContext(ctx, `DELETE FROM spans WHERE `+where.sql, where.args...)
	if err != nil {
		return classify(err)
	}
	if dropped, _ := result.RowsAffected(); dropped > 0 { // the driver always knows
		_, err = s.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	return classify(err)
}

// salvageSpans copies the spans that can be read of a damaged store, except those of deleted sessions.
// Only errors in writing are returned.
func (t *txn) salvageSpans(ctx context.Context, damaged *sql.DB) (err error) {
	_ = transact(ctx, damaged, func(from *txn) error {
		var body sql.RawBytes
		return from.each(`SELECT body FROM spans`, nil, []any{&body}, func() error {
			span := &chroniclev1.Span{}
			if proto.Unmarshal(body, span) != nil || span.GetPart() == nil {
				return nil //nolint:nilerr // the next one may be whole
			}
			var visible bool
			known, _ := t.one(`SELECT visible FROM sessions WHERE owner = ? AND id = ?`, []any{span.GetOwner(), span.GetSessionId()}, &visible)
			if !known || visible {
				err = t.writeSpans(putSpan, span)
			}
			return err
		})
	})
	return err
}
