package store

import (
	"context"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/merge"
)

// outlines returns the outlines of the copies' turns. It reads the turns that need detail, and takes
// the start and repository of the others from their rows' states.
func (l *layout) outlines(ctx context.Context, needsDetail func(hash uint64) bool, copies ...*chroniclev1.Copy) (merge.Outlines, error) {
	outlines := merge.Outlines{}
	var unread []uint64
	for _, c := range copies {
		for _, hash := range c.GetTurnHashes() {
			state, stored := l.state(hash)
			if _, seen := outlines[hash]; seen || !stored {
				continue
			}
			if outlines[hash] = (merge.Outline{Start: state.Time, Repository: state.repository()}); needsDetail(hash) {
				unread = append(unread, hash)
			}
		}
	}
	for hashes := range slices.Chunk(unread, window) {
		turns, err := l.load(ctx, hashes)
		if err != nil {
			return nil, err
		}
		for hash, turn := range turns {
			outlines[hash] = merge.OutlineOf(turn)
		}
	}
	return outlines, nil
}

// differing returns the outlines of two copies, in detail for the turns that only one of them lists.
func (l *layout) differing(ctx context.Context, a, b *chroniclev1.Copy) (merge.Outlines, error) {
	listings := map[uint64]int{}
	for _, hash := range slices.Concat(a.GetTurnHashes(), b.GetTurnHashes()) {
		listings[hash]++
	}
	return l.outlines(ctx, func(hash uint64) bool { return listings[hash] == 1 }, a, b)
}
