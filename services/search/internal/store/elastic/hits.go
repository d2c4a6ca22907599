package elastic

import (
	"context"
	"math/bits"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// hits completes each session's best turn with its head, and with turns for the clauses that it lacks.
func (l lookup) hits(ctx context.Context, best []found[turnDocument]) ([]store.Hit, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	var heads map[store.Key]*storagev1.Head
	group.Go(func() (err error) {
		heads, err = l.store.headsOf(ctx, keysOf(best))
		return err
	})
	others := make([][]found[turnDocument], len(l.clauses))
	for i := range l.clauses {
		group.Go(func() (err error) {
			others[i], err = l.elsewhere(ctx, i, best)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	rows := map[store.Key][]found[turnDocument]{}
	for _, row := range slices.Concat(best, slices.Concat(others...)) {
		rows[row.Source.key()] = append(rows[row.Source.key()], row)
	}
	var hits []store.Hit
	for _, key := range keysOf(best) {
		hit, err := l.hit(heads[key], rows[key])
		if err != nil {
			return nil, err
		}
		if len(hit.Turns) > 0 {
			hits = append(hits, hit)
		}
	}
	return hits, nil
}

// elsewhere returns the best turn for a clause in each session whose best turn lacks it.
func (l lookup) elsewhere(ctx context.Context, clause int, best []found[turnDocument]) ([]found[turnDocument], error) {
	var sessions []int64
	for _, row := range best {
		if clausesOf(row)&(1<<clause) == 0 && l.coverage.mayHave(row.Source.Session, clause) {
			sessions = append(sessions, row.Source.Session)
		}
	}
	if len(sessions) == 0 {
		return nil, nil
	}
	request := l.bestTurns(terms("session", sessions), l.clauses[clause], slices.Delete(slices.Clone(l.clauses), clause, clause+1))
	request["size"] = len(sessions)
	reply, err := search[turnDocument](ctx, l.store, l.store.within(l.filter), request)
	return reply.Hits.Hits, err
}

// hit picks the turns to show from a session's rows, the first of which is its best.
func (l lookup) hit(head *storagev1.Head, rows []found[turnDocument]) (store.Hit, error) {
	hit := store.Hit{Session: head.GetSession()}
	gain := func(row found[turnDocument]) int { return bits.OnesCount64(clausesOf(row) &^ hit.Clauses) }
	for len(rows) > 0 && gain(rows[0]) > 0 {
		turn, err := rows[0].Source.placedIn(head, l.filter)
		if err != nil {
			return store.Hit{}, err
		}
		if turn != nil {
			if hit.Clauses |= clausesOf(rows[0]); len(hit.Turns) < store.HitTurns {
				hit.Turns = append(hit.Turns, turn)
			}
		}
		rows = rows[1:]
		slices.SortStableFunc(rows, func(a, b found[turnDocument]) int { return gain(b) - gain(a) })
	}
	return hit, nil
}

func clausesOf(row found[turnDocument]) (clauses uint64) {
	for _, name := range row.Matched {
		if i, err := strconv.Atoi(name); err == nil {
			clauses |= 1 << i
		}
	}
	return clauses
}
