package sqlite

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// FTS5 writes a new segment whenever it is given a lower id than the last. So a transaction adds rows
// in order of id, and takes the old ones out together at its end.

// inIndexOrder returns the indices of writes, in the order of their sessions' rows. New sessions come last.
func (t *txn) inIndexOrder(writes []*store.Write) ([]int, error) {
	order, pks := make([]int, len(writes)), make([]int64, len(writes))
	for i, w := range writes {
		pk, err := t.pk(w.Key)
		if err != nil {
			return nil, err
		}
		order[i], pks[i] = i, cmp.Or(pk, math.MaxInt64)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(pks[a], pks[b]) })
	return order, nil
}

func (t *txn) unindexStale() error {
	for _, id := range slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(t.stale))...))) {
		if err := t.exec(`DELETE FROM turn_index WHERE rowid = ?`, id); err != nil {
			return err
		}
	}
	return nil
}
