package elastic

import (
	"context"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	// prefetchRows is the most rows that a batch fetches ahead. Longer sessions load theirs as they go.
	prefetchRows = 2000
	// rowsPerPage is how many rows one search returns.
	rowsPerPage = 500
)

// survey finds out what rows the doubtful sessions really have.
func (b *batch) survey(ctx context.Context) error {
	drafts := map[store.Key]*draft{}
	var numbers []int64
	for _, d := range b.where(func(d *draft) bool { return d.doubtful }) {
		drafts[d.key], numbers = d, append(numbers, d.stored.Session)
		clear(d.states)
	}
	if len(drafts) == 0 {
		return nil
	}
	if err := b.store.refresh(ctx, b.source); err != nil {
		return err
	}
	// Unplaced rows share a position, so the sequence number is what orders a session's rows.
	query := object{"query": allOf(term("kind", kindTurn), terms("session", numbers)), "sort": []string{"session", "_seq_no"}}
	return each(ctx, b.store, target{index: b.source}, query, rowsPerPage, func(rows []found[turnDocument]) (bool, error) {
		for _, row := range rows {
			turn, err := row.Source.turn()
			if err != nil {
				return false, err
			}
			if d := drafts[row.Source.key()]; d != nil {
				state := store.StateOf(turn, row.Source.Turn)
				state.Placement = unknownPlacement
				d.states[turn.GetHash()] = state
			}
		}
		return true, nil
	})
}

// prefetch loads the rows of as many sessions as it can in one request.
func (b *batch) prefetch(ctx context.Context) error {
	var addresses []address
	var owners []*draft
	for _, d := range b.drafts {
		if len(addresses)+len(d.states) > prefetchRows {
			continue
		}
		for hash := range d.states {
			addresses, owners = append(addresses, d.address.row(hash)), append(owners, d)
		}
	}
	rows, err := get[turnDocument](ctx, b.store, b.source, addresses)
	if err != nil {
		return err
	}
	for i, row := range rows {
		if !row.Exists {
			continue
		}
		turn, err := row.Source.turn()
		if err != nil {
			return err
		}
		owners[i].turns[turn.GetHash()] = turn
	}
	return nil
}
