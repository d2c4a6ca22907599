package elastic

import (
	"context"
	"slices"
	"time"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	// bulkBytes is about the most that one request carries of rows, and bulkDeletes of deletions.
	bulkBytes   = 6 << 20
	bulkDeletes = 10_000
)

// A batch takes drafts through the steps of a change together.
type batch struct {
	store *Store
	// source is the index that the drafts were read from, and target the alias that they are written to.
	source, target string
	// copying is true if the target is a new index, which has no other writers and no rows to delete.
	copying bool
	drafts  []*draft

	rows []rowChange
	size int
}

// A rowChange writes a row or, without a document, deletes it.
type rowChange struct {
	draft    *draft
	hash     uint64
	document *turnDocument
}

func (b *batch) run(ctx context.Context, c change) error {
	if err := b.survey(ctx); err != nil {
		return err
	}
	if !c.removes {
		if err := b.prefetch(ctx); err != nil {
			return err
		}
	}
	for _, d := range b.drafts {
		if err := c.edit(ctx, d); err != nil {
			return err
		}
	}
	if err := b.flush(ctx); err != nil {
		return err
	}
	return b.commit(ctx)
}

func (b *batch) put(ctx context.Context, d *draft, row *store.Row) error {
	document := newTurnDocument(d.key, row)
	b.rows = append(b.rows, rowChange{d, row.Turn.GetHash(), document})
	if b.size += 300 + len(row.Body)*4/3 + len(document.Prompt) + len(document.Body) + len(document.Extras); b.size < bulkBytes {
		return nil
	}
	return b.flush(ctx)
}

// flush claims the sessions that have rows waiting, renews claims that are half over, and writes the rows.
func (b *batch) flush(ctx context.Context) error {
	waiting := map[*draft]bool{}
	for _, row := range b.rows {
		waiting[row.draft] = true
	}
	claims := b.where(func(d *draft) bool {
		return !b.copying && (waiting[d] && !d.claimed || d.claimed && d.claimLeft() < b.store.lease/2)
	})
	for _, d := range claims {
		d.stored.DirtyUntil = b.leaseEnd()
	}
	if err := b.writeHeads(ctx, claims); err != nil {
		return err
	}
	rows := b.rows
	b.rows, b.size = nil, 0
	for _, row := range rows {
		delete(row.draft.turns, row.hash)
	}
	return b.writeRows(ctx, rows)
}

// commit writes the new heads, and then deletes the rows that they no longer list.
func (b *batch) commit(ctx context.Context) (err error) {
	var deletes []rowChange
	changed := b.where(func(d *draft) bool { return d.changed })
	for _, d := range changed {
		if d.stored, err = newHeadDocument(d.head, d.states); err != nil {
			return err
		}
		if len(d.deletes) > 0 && !b.copying {
			d.stored.DirtyUntil = b.leaseEnd()
			for hash := range d.deletes {
				deletes = append(deletes, rowChange{draft: d, hash: hash})
			}
		}
	}
	if err := b.writeHeads(ctx, changed); err != nil {
		return err
	}
	for chunk := range slices.Chunk(deletes, bulkDeletes) {
		if err := b.writeRows(ctx, chunk); err != nil {
			return err
		}
	}
	dirty := b.where(func(d *draft) bool { return d.claimed })
	for _, d := range dirty {
		d.stored.DirtyUntil = 0
	}
	return b.writeHeads(ctx, dirty)
}

// release ends the batch's claims after a failure, and leaves the heads dirty, so that a retry
// need not wait. If that fails too, the claims run out by themselves.
func (b *batch) release(ctx context.Context) {
	// A head that was to be committed is safe to write: all its rows were in before that was tried.
	claimed := b.where(func(d *draft) bool { return d.claimed })
	for _, d := range claimed {
		d.stored.DirtyUntil = 1
	}
	_ = b.writeHeads(ctx, claimed)
}

func (b *batch) leaseEnd() int64 { return time.Now().Add(b.store.lease).UnixMilli() }

// where returns the drafts that are still in the running and pass a test.
func (b *batch) where(test func(*draft) bool) []*draft {
	return slices.DeleteFunc(slices.Clone(b.drafts), func(d *draft) bool { return d.lost || !test(d) })
}

// writeHeads swaps in each draft's stored document. A clean head with nothing to it is deleted instead.
func (b *batch) writeHeads(ctx context.Context, drafts []*draft) error {
	var operations []operation
	var written []*draft
	for _, d := range drafts {
		var document any = d.stored
		if d.stored.DirtyUntil == 0 && len(d.states) == 0 && store.IsBlank(d.head) {
			if document = nil; d.revision == (revision{}) {
				continue
			}
		}
		operations, written = append(operations, swap(d.address, d.revision, document)), append(written, d)
	}
	outcomes, err := b.store.bulk(ctx, b.target, operations)
	for i, o := range outcomes {
		if d := written[i]; o.conflict() {
			d.lost = true
		} else if o.Error == nil {
			d.revision, d.claimed = o.revision, d.stored.DirtyUntil != 0
		}
	}
	return err
}

func (b *batch) writeRows(ctx context.Context, rows []rowChange) error {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row rowChange) bool { return row.draft.lost })
	operations := make([]operation, len(rows))
	for i, row := range rows {
		operations[i] = operation{address: row.draft.address.row(row.hash), verb: "delete", Version: &row.draft.revision.Seq, VersionType: "external_gte"}
		if row.document != nil {
			operations[i].verb, operations[i].document = "index", row.document
		}
	}
	outcomes, err := b.store.bulk(ctx, b.target, operations)
	for i, o := range outcomes {
		rows[i].draft.lost = rows[i].draft.lost || o.conflict()
	}
	return err
}
