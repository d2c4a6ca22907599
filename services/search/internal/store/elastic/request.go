package elastic

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	fastjson "github.com/goccy/go-json"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// An object is a JSON object in a request.
type object = map[string]any

func encode(body any) io.Reader {
	encoded, _ := json.Marshal(body) // requests are plain maps, lists, strings and numbers
	return bytes.NewReader(encoded)
}

// A refusal is the engine's answer to a request, or to one item of a request, that it did not carry out.
type refusal struct {
	Status int    `json:"-"`
	Type   string `json:"type"`
	Reason string `json:"reason"`
}

func (r *refusal) Error() string {
	switch r.Status {
	case http.StatusUnauthorized:
		return "the engine refused the credentials; check elasticsearch.api_key, or elasticsearch.username and elasticsearch.password"
	case http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests:
		return fmt.Sprintf("the engine answered %d %s: %s", r.Status, r.Type, r.Reason)
	}
	// Other reasons can quote a query or a document, which must stay out of the logs.
	return fmt.Sprintf("the engine answered %d %s", r.Status, r.Type)
}

// Is makes every refusal ErrUnavailable, except that of a malformed request: the others end when
// the engine recovers or its operator steps in.
func (r *refusal) Is(target error) bool {
	return target == store.ErrUnavailable && (r.Status != http.StatusBadRequest || r.Type == "index_closed_exception")
}

func refusedWith(err error, status int) bool {
	var r *refusal
	return errors.As(err, &r) && r.Status == status
}

// do sends a request, and decodes the reply into reply unless that is nil.
func (s *Store) do(ctx context.Context, request esapi.Request, reply any) error {
	_, isSearch := request.(esapi.SearchRequest)
	return s.watchdog.watch(ctx, isSearch, func(ctx context.Context) error { return s.exchange(ctx, request, reply) })
}

func (s *Store) exchange(ctx context.Context, request esapi.Request, reply any) error {
	response, err := request.Do(ctx, s.transport)
	if err != nil {
		return unreachable(ctx, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return unreachable(ctx, err)
	}
	if response.IsError() {
		var failure struct{ Error refusal }
		_ = json.Unmarshal(body, &failure) // a proxy's error page is not JSON, and the status says enough
		failure.Error.Status = response.StatusCode
		return &failure.Error
	}
	if reply == nil {
		return nil
	}
	if err := fastjson.Unmarshal(body, reply); err != nil {
		return fmt.Errorf("%w: the reply is not the JSON that Elasticsearch sends", store.ErrUnavailable)
	}
	return nil
}

func unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
}

// A target is where to look: an index and, if one owner's shard is enough, its routing.
type target struct {
	index   string
	routing []string
}

// A found is a document as the engine returns it.
type found[T any] struct {
	Index   string            `json:"_index"`
	Exists  bool              `json:"found"`
	Seq     int64             `json:"_seq_no"`
	Term    int64             `json:"_primary_term"`
	Source  T                 `json:"_source"`
	Sort    []json.RawMessage `json:"sort"`
	Matched []string          `json:"matched_queries"`
	Error   *refusal          `json:"error"`
}

type results[T any] struct {
	Hits struct {
		Hits []found[T] `json:"hits"`
	} `json:"hits"`
	Aggregations map[string]aggregate `json:"aggregations"`
}

// An aggregate is the result of any aggregation used here.
type aggregate struct {
	Value    float64         `json:"value"`
	Count    int             `json:"doc_count"`
	LeftOut  int             `json:"sum_other_doc_count"`
	Buckets  json.RawMessage `json:"buckets"`
	AfterKey json.RawMessage `json:"after_key"`
	Inner    *aggregate      `json:"inner"`
}

// search fails rather than answer from only some shards.
func search[T any](ctx context.Context, s *Store, where target, body object) (results[T], error) {
	body["track_total_hits"] = false
	var reply results[T]
	err := s.do(ctx, esapi.SearchRequest{
		Index: []string{where.index}, Routing: where.routing, Body: encode(body), AllowPartialSearchResults: new(false),
	}, &reply)
	return reply, err
}

// each calls visit with every page of a sorted search, until it returns false.
func each[T any](ctx context.Context, s *Store, where target, body object, size int, visit func([]found[T]) (bool, error)) error {
	body["size"] = size
	for {
		reply, err := search[T](ctx, s, where, body)
		hits := reply.Hits.Hits
		if err != nil || len(hits) == 0 {
			return err
		}
		if more, err := visit(hits); err != nil || !more || len(hits) < size {
			return err
		}
		body["search_after"] = hits[len(hits)-1].Sort
	}
}

// An address names a document.
type address struct {
	ID      string `json:"_id"`
	Routing string `json:"routing,omitempty"`
}

// get returns a result for each address, in order. Unlike a search, it sees every write so far.
func get[T any](ctx context.Context, s *Store, index string, addresses []address, fields ...string) ([]found[T], error) {
	if len(addresses) == 0 {
		return nil, nil
	}
	var reply struct {
		Docs []found[T] `json:"docs"`
	}
	if err := s.do(ctx, esapi.MgetRequest{Index: index, SourceIncludes: fields, Body: encode(object{"docs": addresses})}, &reply); err != nil {
		return nil, err
	}
	if len(reply.Docs) != len(addresses) {
		return nil, fmt.Errorf("%w: asked for %d documents and got %d", store.ErrUnavailable, len(addresses), len(reply.Docs))
	}
	for _, doc := range reply.Docs {
		if doc.Error != nil {
			doc.Error.Status = http.StatusServiceUnavailable
			return nil, doc.Error
		}
	}
	return reply.Docs, nil
}

// refresh makes every write so far visible to searches.
func (s *Store) refresh(ctx context.Context, index string) error {
	var reply struct {
		Shards struct{ Successful, Failed int } `json:"_shards"`
	}
	if err := s.do(ctx, esapi.IndicesRefreshRequest{Index: []string{index}}, &reply); err != nil {
		return err
	}
	if reply.Shards.Failed > 0 || reply.Shards.Successful == 0 {
		return fmt.Errorf("%w: not every shard refreshed", store.ErrUnavailable)
	}
	return nil
}
