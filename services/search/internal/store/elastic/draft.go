package elastic

import (
	"context"
	"maps"
	"time"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// unknownPlacement is the placement of a row that has to be written again. No real one is even.
const unknownPlacement = 2

// A draft is one session in the course of a change. It implements store.Rows.
type draft struct {
	batch   *batch
	key     store.Key
	address address

	// stored is the head's document, as of revision.
	stored   headDocument
	revision revision

	// head and states are what the change has made of the session so far.
	head   *storagev1.Head
	states map[uint64]store.RowState
	// turns has the rows that were fetched ahead, and those that are not sent yet.
	turns   map[uint64]*chroniclev1.Turn
	deletes map[uint64]bool

	changed bool
	// doubtful is true if an earlier writer may have left the rows out of step with the head.
	doubtful bool
	// claimed is true once this change has marked the head dirty, and lost once another has overtaken it.
	claimed, lost bool
}

func (b *batch) newDraft(key store.Key, stored headDocument, at revision) (d *draft, err error) {
	d = &draft{
		batch: b, key: key, address: headAddress(key), stored: stored, revision: at, doubtful: stored.DirtyUntil != 0,
		turns: map[uint64]*chroniclev1.Turn{}, deletes: map[uint64]bool{},
	}
	if stored.Head == nil {
		d.head, d.states = store.NewHead(key), map[uint64]store.RowState{}
		d.stored, err = newHeadDocument(d.head, nil)
		return d, err
	}
	if d.head, err = stored.head(); err != nil {
		return nil, err
	}
	d.states, err = stored.states()
	return d, err
}

// claimLeft returns how much longer the claim on the head holds.
func (d *draft) claimLeft() time.Duration { return time.Until(time.UnixMilli(d.stored.DirtyUntil)) }

// rebuildRows lays the session's rows out as the given head's copies have them.
func (d *draft) rebuildRows(ctx context.Context, head *storagev1.Head) error {
	next, err := store.RebuildRows(ctx, head, d)
	if err == nil {
		d.head, d.changed = next, true
	}
	return err
}

// repair finishes what an earlier writer left undone, if anything.
func (d *draft) repair(ctx context.Context) error {
	if !d.doubtful {
		return nil
	}
	return d.rebuildRows(ctx, d.head)
}

func (d *draft) States(context.Context) (map[uint64]store.RowState, error) {
	return maps.Clone(d.states), nil
}

func (d *draft) Load(ctx context.Context, hashes []uint64) ([]*chroniclev1.Turn, error) {
	var turns []*chroniclev1.Turn
	var missing []uint64
	for _, hash := range hashes {
		if turn, ok := d.turns[hash]; ok {
			turns = append(turns, turn)
		} else {
			missing = append(missing, hash)
		}
	}
	loaded, err := d.batch.store.turns(ctx, d.batch.source, d.address, missing)
	return append(turns, loaded...), err
}

func (d *draft) Put(ctx context.Context, row *store.Row) error {
	hash := row.Turn.GetHash()
	d.states[hash], d.turns[hash], d.changed = row.RowState, row.Turn, true
	delete(d.deletes, hash)
	return d.batch.put(ctx, d, row)
}

func (d *draft) Delete(_ context.Context, hash uint64) error {
	d.deletes[hash], d.changed = true, true
	delete(d.states, hash)
	return nil
}
