package elastic

import (
	"context"
	"fmt"
	"slices"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

var _ store.Records = (*Store)(nil)

// A recordDocument is a document in the index of records.
type recordDocument struct {
	Kind string   `json:"kind"`
	ID   string   `json:"id"`
	Tags []string `json:"tags,omitempty"`
	Time int64    `json:"time"`
	Body []byte   `json:"body,omitempty"`
}

func (d recordDocument) record() store.Record {
	return store.Record{RecordKey: store.RecordKey{Kind: d.Kind, ID: d.ID}, Time: d.Time, Body: d.Body}
}

func recordAddress(key store.RecordKey) address {
	return address{ID: nameOf(key.Kind, key.ID).String()}
}

// PutRecords implements store.Records.
func (s *Store) PutRecords(ctx context.Context, records ...store.Record) error {
	return s.writeRecords(ctx, recordOperations("index", records))
}

// AddRecords implements store.Records.
func (s *Store) AddRecords(ctx context.Context, records ...store.Record) error {
	outcomes, err := s.bulk(ctx, s.records, recordOperations("create", records))
	if err == nil && slices.ContainsFunc(outcomes, outcome.conflict) {
		return store.ErrExists
	}
	return err
}

func recordOperations(verb string, records []store.Record) []operation {
	operations := make([]operation, len(records))
	for i, r := range records {
		operations[i] = operation{address: recordAddress(r.RecordKey), verb: verb, document: recordDocument{r.Kind, r.ID, r.Tags, r.Time, r.Body}}
	}
	return operations
}

// DeleteRecords implements store.Records.
func (s *Store) DeleteRecords(ctx context.Context, keys ...store.RecordKey) error {
	operations := make([]operation, len(keys))
	for i, key := range keys {
		operations[i] = operation{address: recordAddress(key), verb: "delete"}
	}
	return s.writeRecords(ctx, operations)
}

func (s *Store) writeRecords(ctx context.Context, operations []operation) error {
	outcomes, err := s.bulk(ctx, s.records, operations)
	if err == nil && slices.ContainsFunc(outcomes, outcome.conflict) {
		return fmt.Errorf("%w: a record was not written", store.ErrUnavailable)
	}
	return err
}

// GetRecords implements store.Records.
func (s *Store) GetRecords(ctx context.Context, keys ...store.RecordKey) (map[store.RecordKey]store.Record, error) {
	addresses := make([]address, len(keys))
	for i, key := range keys {
		addresses[i] = recordAddress(key)
	}
	documents, err := get[recordDocument](ctx, s, s.records, addresses)
	records := map[store.RecordKey]store.Record{}
	for i, document := range documents {
		if document.Exists {
			records[keys[i]] = document.Source.record()
		}
	}
	return records, err
}

// FindRecords implements store.Records. It is the reader that refreshes, since most writes are to
// the audit log, which is seldom read.
func (s *Store) FindRecords(ctx context.Context, q store.RecordQuery) ([]store.Record, error) {
	if err := s.refresh(ctx, s.records); err != nil {
		return nil, err
	}
	tests := []object{term("kind", q.Kind)}
	for _, tag := range q.All {
		tests = append(tests, term("tags", tag))
	}
	if len(q.Any) > 0 {
		tests = append(tests, terms("tags", q.Any))
	}
	if q.Since != 0 {
		tests = append(tests, bound("time", "gte", q.Since))
	}
	if q.Until != 0 {
		tests = append(tests, bound("time", "lt", q.Until))
	}
	query := object{"query": allOf(tests...), "sort": []any{object{"time": "desc"}, "id"}, "size": q.Limit}
	if q.After != nil {
		query["search_after"] = []any{q.After.Time, q.After.ID}
	}
	reply, err := search[recordDocument](ctx, s, target{index: s.records}, query)
	var records []store.Record
	for _, hit := range reply.Hits.Hits {
		records = append(records, hit.Source.record())
	}
	return records, err
}
