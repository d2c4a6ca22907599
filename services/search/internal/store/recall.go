package store

import (
	"context"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/index/vector"
	"github.com/chronicle/chronicle/services/search/internal/merge"
)

// ErrNoVectorSearch is the answer of an engine that keeps vectors and cannot search them.
var ErrNoVectorSearch = errors.New("the search engine cannot search vectors; give OpenSearch its k-NN plugin, and run `chronicle serve rebuild-index`")

// MostOccurrences is how many turns Occurrences returns at most.
const MostOccurrences = 500

// Recall is the part of a Store that finds the turns which may answer a question.
//
// A counted row can hold vectors under the name of one model. They are part of the row: whatever
// replaces or deletes the row deletes them in the same step.
type Recall interface {
	// Unembedded returns up to limit counted turns in the filter that have no vectors of any of the models,
	// those of recent sessions first. A nil filter selects everyone's turns, in any order.
	Unembedded(ctx context.Context, models []string, f *Filter, limit int) ([]Placed, error)

	// Backlog counts what Unembedded would return without a limit.
	Backlog(ctx context.Context, models []string, f Filter) (int, error)

	// PutVectors gives turns their Vectors under the name of a model, in place of any others. It skips a turn that has changed
	// or gone since it was read, and returns how many it did not skip. The next read sees them.
	PutVectors(ctx context.Context, model string, turns []Placed) (int, error)

	// Nearest returns the limit turns in the filter that have the closest of the model's vectors to
	// a unit vector, the closest first. An engine may miss a few, or return ErrNoVectorSearch.
	Nearest(ctx context.Context, model string, to []float32, f Filter, limit int) ([]TurnAddress, error)

	// Occurrences finds the searchable turns in the filter that have any of the clauses, the best match first.
	Occurrences(ctx context.Context, clauses []query.Clause, f Filter) (Occurrences, error)

	// Fetch returns the counted turns at the addresses, in that order, each with the vectors that it has.
	// It leaves out those that are gone, or whose session the filter does not allow.
	Fetch(ctx context.Context, f Filter, wanted []TurnAddress) ([]Placed, error)
}

// A TurnAddress says where an engine keeps a placed turn.
type TurnAddress struct {
	Key
	// Row is the engine's own name for the turn. It may name another once the session has changed.
	Row int64
}

// Placed is a turn, with its index set, and its session.
type Placed struct {
	TurnAddress
	Session *chroniclev1.Session
	Turn    *chroniclev1.Turn
	// Digest is the row's, or as much of it as the engine keeps.
	Digest uint64
	// Vectors has one for each of its passages, from the model that Model names.
	Vectors vector.List
	Model   string
}

// Occurrences is where some clauses are found.
type Occurrences struct {
	Turns []Occurrence
	// Counts has, for each clause, the number of turns in the filter that have it.
	Counts []int
}

// An Occurrence is a turn that has some clauses.
type Occurrence struct {
	TurnAddress
	// Clauses has bit i set if the turn has clause i.
	Clauses uint64
}

// RestoreRow returns the row that a head placed at a position, for an engine that can add to a row
// only by writing it again. It returns nil if the row's state is not that of such a row.
func RestoreRow(head *storagev1.Head, position int32, body []byte, state RowState) (*Row, error) {
	turn, err := DecodeTurn(body)
	if err != nil || xxhash.Sum64(body) != state.Digest {
		return nil, err
	}
	var copies []*chroniclev1.Copy
	for _, stored := range head.GetCopies() {
		copies = append(copies, stored.GetCopy())
	}
	described := merge.New(copies, nil).Described()
	row := &Row{RowState: state, Turn: turn, Body: body, Position: position, Agent: described.GetAgent(), SoleRepository: head.GetSoleRepository()}
	for _, extra := range []document.Document{{}, document.Of(slices.Values(document.SessionPassages(described)))} {
		if (placement{position, row.Agent, row.SoleRepository, state.folder(), extra}).digest() == state.Placement {
			row.SessionTerms = extra
			return row, nil
		}
	}
	return nil, nil
}
