package sqlite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// sessionShift is where a turn's id keeps its session's pk.
const sessionShift = 32

// turnsOf returns the condition that turn t belongs to the session whose pk is the given expression.
func turnsOf(pk string) string {
	return "t.id >= " + pk + " << 32 AND t.id < (" + pk + " + 1) << 32"
}

// rows implements store.Rows.
type rows struct {
	t  *txn
	pk int64

	states map[uint64]store.RowState
	ids    map[uint64]int64
	lastID int64
}

func (r *rows) States(context.Context) (map[uint64]store.RowState, error) {
	r.states, r.ids, r.lastID = map[uint64]store.RowState{}, map[uint64]int64{}, r.pk<<sessionShift
	var hash, digest, placement int64
	var state store.RowState
	err := r.t.each(`SELECT id, hash, digest, placement, time, filter_version, substr(repository, 2), branch FROM turns t WHERE `+turnsOf("?1")+` ORDER BY id`,
		[]any{r.pk}, []any{&r.lastID, &hash, &digest, &placement, &state.Time, &state.FilterVersion, &state.Repository, &state.Branch}, func() error {
			state.Digest, state.Placement = uint64(digest), uint64(placement)
			r.states[uint64(hash)], r.ids[uint64(hash)] = state, r.lastID
			return nil
		})
	// The id of a row that has yet to leave the index is not free.
	r.lastID = slices.Max(append([]int64{r.lastID}, r.t.stale[r.pk]...))
	return r.states, err
}

func (r *rows) Load(_ context.Context, hashes []uint64) ([]*chroniclev1.Turn, error) {
	turns := make([]*chroniclev1.Turn, 0, len(hashes))
	for _, hash := range hashes {
		if id, ok := r.ids[hash]; ok {
			turn, _, err := r.t.turn(id)
			if err != nil {
				return nil, err
			}
			turns = append(turns, turn)
		}
	}
	return turns, nil
}

func (r *rows) Put(ctx context.Context, row *store.Row) error {
	turn := row.Turn
	if err := r.Delete(ctx, turn.GetHash()); err != nil {
		return err
	}
	r.lastID++ // ids only go up: see index_order.go
	if r.lastID>>sessionShift != r.pk {
		return errors.New("the session has been rewritten too often to take another turn")
	}
	r.ids[turn.GetHash()] = r.lastID
	err := r.t.exec(`INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.lastID, int64(turn.GetHash()), int64(row.Digest), int64(row.Placement), int64(row.Position), row.Counted(), row.Time,
		"/"+row.Repository, row.Branch, row.FilterVersion, row.Body, meterOf(row))
	if err != nil || !row.Searchable() {
		return err
	}
	if r.t.postponing {
		return r.t.postpone(r.lastID, row.SessionTerms)
	}
	return r.t.index(r.lastID, row.Document())
}

func (t *txn) index(id int64, d document.Document) error {
	return t.exec(`INSERT INTO turn_index (rowid, title, prompt, body, extras) VALUES (?, ?, ?, ?, ?)`,
		id, d[document.Title], d[document.Prompt], d[document.Body], d[document.Extras])
}

func (r *rows) Delete(_ context.Context, hash uint64) error {
	id, ok := r.ids[hash]
	if !ok {
		return nil
	}
	if r.states[hash].Placement != 0 {
		r.t.stale[r.pk] = append(r.t.stale[r.pk], id)
	}
	return errors.Join(r.t.exec(`DELETE FROM turns WHERE id = ?`, id), r.t.exec(`DELETE FROM unindexed WHERE id = ?`, id))
}

// turn returns a row's turn and position.
func (t *txn) turn(id int64) (*chroniclev1.Turn, int32, error) {
	var body []byte
	var digest int64
	var position int32
	if _, err := t.one(`SELECT body, digest, position FROM turns WHERE id = ?`, []any{id}, &body, &digest, &position); err != nil {
		return nil, 0, err
	}
	if xxhash.Sum64(body) != uint64(digest) {
		return nil, 0, fmt.Errorf("%w: turn %d is missing or does not match its checksum", store.ErrCorrupt, id)
	}
	turn, err := store.DecodeTurn(body)
	return turn, position, err
}

// placedTurn returns a row's turn with its index set.
func (t *txn) placedTurn(id int64) (*chroniclev1.Turn, error) {
	turn, position, err := t.turn(id)
	if err == nil {
		turn.Index = position
	}
	return turn, err
}

func headDigest(session, rest []byte) int64 {
	return int64(store.DigestOf(xxhash.Sum64(session), xxhash.Sum64(rest)))
}
