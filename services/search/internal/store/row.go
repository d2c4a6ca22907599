package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/document"
)

// Unplaced is the position of a row whose turn the merged session does not list.
const Unplaced = -1

// Rows is an engine's access to the turn rows of one session, for the length of one Apply.
// Apply never loads a row after it has put it.
type Rows interface {
	// States returns the state of every row, by hash.
	States(ctx context.Context) (map[uint64]RowState, error)
	// Load returns the turns with the given hashes, in any order.
	Load(ctx context.Context, hashes []uint64) ([]*chroniclev1.Turn, error)
	// Put adds a row, or replaces the one with its hash.
	Put(ctx context.Context, row *Row) error
	// Delete removes a row.
	Delete(ctx context.Context, hash uint64) error
}

// A RowState is what Apply needs to know of a row without loading it.
type RowState struct {
	// Digest covers the row's body.
	Digest uint64
	// Placement covers what the row has from its session. It is zero for an unplaced row.
	Placement uint64
	// Time is the turn's time, in Unix milliseconds.
	Time int64
	// FilterVersion is the turn's.
	FilterVersion string
	// Repository, in lower case, and Branch are the turn's. A placed row whose turn has no repository
	// has folderPrefix and the name of its folder, which a Filter matches as it does a repository's name.
	Repository, Branch string
}

// folderPrefix takes the place of a repository's owner, and cannot be one.
const folderPrefix = "(folder)/"

// repository returns the turn's own repository, in lower case.
func (s RowState) repository() string {
	if strings.HasPrefix(s.Repository, folderPrefix) {
		return ""
	}
	return s.Repository
}

// folder returns the name that stands in for the turn's repository, if any does.
func (s RowState) folder() string {
	if name, ok := strings.CutPrefix(s.Repository, folderPrefix); ok {
		return name
	}
	return ""
}

// StateOf returns the state of an unplaced row that holds a turn, whose encoding is body.
func StateOf(turn *chroniclev1.Turn, body []byte) RowState {
	return RowState{
		Digest: xxhash.Sum64(body), Time: turn.GetTime().AsTime().UnixMilli(), FilterVersion: turn.GetFilterVersion(),
		Repository: strings.ToLower(turn.GetRepository()), Branch: turn.GetBranch(),
	}
}

// A Row is one stored turn.
type Row struct {
	RowState
	// Turn is the turn, and Body its encoding.
	Turn *chroniclev1.Turn
	Body []byte
	// Position is the turn's index in the merged session, or Unplaced.
	Position int32
	// Agent and SoleRepository are the session's, for a placed row.
	Agent, SoleRepository string
	// SessionTerms is what the session has apart from its turns. Only its first searchable row has that.
	SessionTerms document.Document
	// terms are the turn's own, if they have been worked out.
	terms *document.Document
}

// Counted reports whether the row counts in reports.
func (r *Row) Counted() bool {
	return r.Position != Unplaced && !r.Turn.GetInherited() && !r.Turn.GetChronicleOnly()
}

// Searchable reports whether the row is to be indexed.
func (r *Row) Searchable() bool { return r.Position != Unplaced && !r.Turn.GetChronicleOnly() }

// Document returns what to index. It is empty for a row that is not searchable.
func (r *Row) Document() document.Document {
	switch {
	case !r.Searchable():
		return document.Document{}
	case r.terms != nil:
		return r.terms.Join(r.SessionTerms)
	}
	return document.Of(document.Passages(r.Turn)).Join(r.SessionTerms)
}

// newRow encodes a turn as an unplaced row.
func newRow(turn *chroniclev1.Turn) (*Row, error) {
	body, err := encodeTurn(turn)
	if err != nil {
		return nil, fmt.Errorf("encode turn: %w", err)
	}
	return &Row{RowState: StateOf(turn, body), Turn: turn, Body: body, Position: Unplaced}, nil
}
