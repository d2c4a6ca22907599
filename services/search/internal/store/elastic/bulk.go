package elastic

import (
	"bytes"
	"context"
	"fmt"
	"net/http"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	fastjson "github.com/goccy/go-json"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// An operation is one item of a bulk request.
type operation struct {
	address
	IfSeq       *int64 `json:"if_seq_no,omitempty"`
	IfTerm      int64  `json:"if_primary_term,omitempty"`
	Version     *int64 `json:"version,omitempty"`
	VersionType string `json:"version_type,omitempty"`

	// verb is index, create or delete.
	verb     string
	document any
}

// A revision identifies a state of a document. That of a missing document is zero.
type revision struct {
	Seq  int64 `json:"_seq_no"`
	Term int64 `json:"_primary_term"`
}

// swap returns the operation that replaces a document only if it is still at the given revision.
// A nil document deletes it.
func swap(at address, from revision, document any) operation {
	if from == (revision{}) {
		return operation{address: at, verb: "create", document: document}
	}
	o := operation{address: at, verb: "index", document: document, IfSeq: &from.Seq, IfTerm: from.Term}
	if document == nil {
		o.verb = "delete"
	}
	return o
}

// An outcome is the fate of an operation.
type outcome struct {
	revision
	Status int      `json:"status"`
	Error  *refusal `json:"error"`
}

// conflict reports whether the operation lost to another writer.
func (o outcome) conflict() bool { return o.Status == http.StatusConflict }

// bulk carries out operations, and fails unless each one succeeded or met a conflict. Even then it
// returns their outcomes if it has them. It writes only through an alias, because a write to an
// index that has gone would create a new one.
func (s *Store) bulk(ctx context.Context, alias string, operations []operation) ([]outcome, error) {
	if len(operations) == 0 {
		return nil, nil
	}
	var body bytes.Buffer
	lines := fastjson.NewEncoder(&body)
	for _, o := range operations {
		err := lines.Encode(map[string]operation{o.verb: o})
		if err == nil && o.document != nil {
			err = lines.Encode(o.document)
		}
		if err != nil {
			return nil, err
		}
	}
	var reply struct {
		Items []map[string]outcome `json:"items"`
	}
	err := s.do(ctx, esapi.BulkRequest{
		Index: alias, Body: &body, RequireAlias: new(true),
		FilterPath: []string{"items.*.status", "items.*.error", "items.*._seq_no", "items.*._primary_term"},
	}, &reply)
	if err != nil {
		return nil, err
	}
	if len(reply.Items) != len(operations) {
		return nil, fmt.Errorf("%w: sent %d operations and got %d outcomes", store.ErrUnavailable, len(operations), len(reply.Items))
	}
	outcomes := make([]outcome, len(operations))
	for i, item := range reply.Items {
		o := item[operations[i].verb]
		switch outcomes[i] = o; {
		case o.conflict():
		case o.Error != nil:
			o.Error.Status, err = o.Status, o.Error
		case o.Status/100 != 2 && o.Status != http.StatusNotFound: // what was to be deleted may be gone already
			err = &refusal{Status: o.Status}
		}
	}
	return outcomes, err
}
