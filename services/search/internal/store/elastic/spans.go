package elastic

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

//go:embed spans.json
var spansMapping []byte

// spanPage is how many spans are read, written or dropped at a time.
const spanPage = 2000

// A spanDocument is a document in the index of spans, which is routed by owner. Its name is its id.
type spanDocument struct {
	Name          string `json:"name"`
	Owner         string `json:"owner"`
	Session       string `json:"session"`
	Trace         string `json:"trace"`
	EndTime       int64  `json:"end_time"`
	FilterVersion string `json:"filter_version"`
	Body          []byte `json:"body"`
}

func (s *Store) spans() string { return s.settings.IndexPrefix + "-spans" }

func (d spanDocument) address() address { return address{ID: d.Name, Routing: routing(d.Owner)} }

func spanWrites(spans []*chroniclev1.Span) ([]operation, error) {
	operations := make([]operation, len(spans))
	for i, span := range spans {
		body, err := proto.Marshal(span)
		if err != nil {
			return nil, err
		}
		d := spanDocument{
			Name:  nameOf(span.GetOwner(), span.GetTraceId()+"/"+span.GetSpanId()).String(),
			Owner: span.GetOwner(), Session: span.GetSessionId(), Trace: span.GetTraceId(),
			EndTime: span.GetPart().GetEndTime().AsTime().UnixMilli(), FilterVersion: span.GetPart().GetFilterVersion(), Body: body,
		}
		operations[i] = operation{address: d.address(), verb: "index", document: d}
	}
	return operations, nil
}

// writeSpans takes a conflict for a success: the write has been overtaken, or was a stray's second.
func (s *Store) writeSpans(ctx context.Context, operations []operation) error {
	if len(operations) == 0 {
		return nil
	}
	for page := range slices.Chunk(operations, spanPage) {
		if _, err := s.bulk(ctx, s.spans(), page); err != nil {
			return err
		}
	}
	return s.refresh(ctx, s.spans())
}

// PutSpans implements store.Spans.
func (s *Store) PutSpans(ctx context.Context, spans []*chroniclev1.Span) error {
	operations, err := spanWrites(spans)
	if err != nil {
		return err
	}
	for i, span := range spans {
		if span.GetSessionId() == "" {
			operations[i].verb = "create"
		}
	}
	return s.writeSpans(ctx, operations)
}

// RewriteSpans implements store.Spans.
func (s *Store) RewriteSpans(ctx context.Context, spans []*chroniclev1.Span, erase bool) error {
	operations, err := spanWrites(spans)
	if err != nil {
		return err
	}
	addresses := make([]address, len(operations))
	for i, o := range operations {
		addresses[i] = o.address
	}
	stored, err := get[spanDocument](ctx, s, s.spans(), addresses, "session")
	if err != nil {
		return err
	}
	var swaps []operation
	for i, d := range stored {
		if d.Exists && d.Source.Session == spans[i].GetSessionId() {
			swaps = append(swaps, swap(addresses[i], revision{d.Seq, d.Term}, operations[i].document))
		}
	}
	if erase {
		s.erasedAt.Store(time.Now().UnixMilli())
	}
	return s.writeSpans(ctx, swaps)
}

func (s *Store) selectSpans(q store.SpanQuery) (target, object) {
	where, tests := target{index: s.spans()}, []object{{"match_all": object{}}}
	if q.Owner != "" {
		where.routing, tests = s.shardOf(q.Owner).routing, append(tests, term("owner", q.Owner))
	}
	if q.Sessions != nil {
		tests = append(tests, terms("session", q.Sessions))
	}
	if q.Traces != nil {
		tests = append(tests, terms("trace", q.Traces))
	}
	if !q.EndedBefore.IsZero() {
		tests = append(tests, bound("end_time", "lt", q.EndedBefore.UnixMilli()))
	}
	if q.NotFilteredBy != "" {
		tests = append(tests, object{"bool": object{"must_not": term("filter_version", q.NotFilteredBy)}})
	}
	return where, allOf(tests...)
}

// FindSpans implements store.Spans.
func (s *Store) FindSpans(ctx context.Context, q store.SpanQuery, limit int) (spans []*chroniclev1.Span, err error) {
	where, query := s.selectSpans(q)
	body := object{"query": query, "sort": []string{"name"}, "_source": []string{"body"}}
	err = each(ctx, s, where, body, min(limit, spanPage), func(page []found[spanDocument]) (bool, error) {
		for _, d := range page[:min(len(page), limit-len(spans))] {
			span := &chroniclev1.Span{}
			if spans = append(spans, span); proto.Unmarshal(d.Source.Body, span) != nil {
				return false, fmt.Errorf("%w: a span does not decode", store.ErrCorrupt)
			}
		}
		return len(spans) < limit, nil
	})
	return spans, err
}

// CountSpans implements store.Spans.
func (s *Store) CountSpans(ctx context.Context, q store.SpanQuery) (int, error) {
	where, query := s.selectSpans(q)
	var reply struct{ Count int }
	err := s.do(ctx, esapi.CountRequest{Index: []string{where.index}, Routing: where.routing, Body: encode(object{"query": query})}, &reply)
	return reply.Count, err
}

// DropSpans implements store.Spans.
func (s *Store) DropSpans(ctx context.Context, q store.SpanQuery) error {
	if err := s.refresh(ctx, s.spans()); err != nil { // a writer may have died before its own refresh
		return err
	}
	where, query := s.selectSpans(q)
	body := object{"query": query, "sort": []string{"name"}, "_source": []string{"name", "owner"}}
	return each(ctx, s, where, body, spanPage, func(page []found[spanDocument]) (bool, error) {
		operations := make([]operation, len(page))
		for i, d := range page {
			operations[i] = operation{address: d.Source.address(), verb: "delete"}
		}
		return true, s.writeSpans(ctx, operations)
	})
}

// dropSpansOf follows the removal of sessions. In that order, a writer who stores a span meanwhile either
// has it dropped here or sees the tombstone.
func (s *Store) dropSpansOf(ctx context.Context, keys []store.Key) error {
	ids := map[string][]string{}
	for _, key := range keys {
		ids[key.Owner] = append(ids[key.Owner], key.ID)
	}
	for owner := range ids {
		if err := s.DropSpans(ctx, store.SpanQuery{Owner: owner, Sessions: ids[owner]}); err != nil {
			return err
		}
	}
	return nil
}
