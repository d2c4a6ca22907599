package store

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/merge"
)

// Recall is the part of a Store that retrieval by meaning needs.
//
// A counted row can hold vectors, which are opaque bytes, under the name of one model. They are
// part of the row: whatever replaces or deletes the row deletes them in the same step.
type Recall interface {
	// Unembedded returns up to limit counted turns in the filter that have no vectors of the model,
	// those of recent sessions first. A nil filter selects everyone's turns, in any order.
	Unembedded(ctx context.Context, model string, f *Filter, limit int) ([]Placed, error)

	// PutVectors gives turns their Vectors, in place of any others. It skips a turn that has changed
	// or gone since it was read, and returns how many it did not skip. The next read sees them.
	PutVectors(ctx context.Context, model string, turns []Placed) (int, error)

	// Vectors returns the model's vectors for the turns in the filter, in any order. It ignores f.Shared.
	Vectors(ctx context.Context, model string, f Filter) ([]Embedded, error)

	// VectorFingerprint returns the FingerprintOf what Vectors would return, at much less cost.
	VectorFingerprint(ctx context.Context, model string, f Filter) (Fingerprint, error)

	// Occurrences finds the searchable turns in the filter that have any of the clauses. An engine may
	// return only the thousand that match best.
	Occurrences(ctx context.Context, clauses []query.Clause, f Filter) (Occurrences, error)

	// Fetch returns the counted turns at the addresses, in that order, each with its vectors of the model
	// if it has them. It leaves out those that are gone, or whose session the filter does not allow.
	Fetch(ctx context.Context, model string, f Filter, wanted []TurnAddress) ([]Placed, error)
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
	Digest  uint64
	Vectors []byte
}

// Checksum returns a number that changes when the turn or its address does.
func (p Placed) Checksum() uint32 {
	return uint32(DigestOf(xxhash.Sum64String(p.ID), uint64(p.Row), p.Digest))
}

// Embedded is a turn's vectors.
type Embedded struct {
	TurnAddress
	// Time is the turn's, in Unix milliseconds, and Checksum is its Placed.Checksum.
	Time     int64
	Checksum uint32
	Vectors  []byte
}

// A Fingerprint tells one set of vectors from another. It has their number, and the sum of their turns' checksums.
type Fingerprint struct{ Count, Sum int64 }

// FingerprintOf returns the fingerprint of a set of vectors.
func FingerprintOf(turns []Embedded) Fingerprint {
	fingerprint := Fingerprint{Count: int64(len(turns))}
	for _, turn := range turns {
		fingerprint.Sum += int64(turn.Checksum)
	}
	return fingerprint
}

// Occurrences is where some clauses are found.
type Occurrences struct {
	Turns []Occurrence
	// Sessions has, for each clause, the number of sessions in the filter that have it.
	Sessions []int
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
	turn, err := Decode[chroniclev1.Turn](body)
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
			row.Document = documentOf(turn).Join(extra)
			return row, nil
		}
	}
	return nil, nil
}
