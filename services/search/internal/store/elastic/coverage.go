package elastic

import (
	"context"
	"math/bits"
	"strconv"

	fastjson "github.com/goccy/go-json"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	// defaultSessionsPerClause is the most sessions listed for one clause.
	defaultSessionsPerClause = 5000
	// sessionsPerQuery is the most for all clauses together, which is below the engine's default limit.
	sessionsPerQuery = 60_000
)

// A coverage says which of a query's clauses each session has, in any of its turns.
type coverage struct {
	// clauses has a bit for each clause, by the session's number.
	clauses map[int64]uint64
	// whole has a bit for each clause that is rare enough for all its sessions to be listed.
	whole uint64
}

// exact reports whether every session that has all the clauses is known to.
func (c *coverage) exact() bool { return c.whole != 0 }

// mayHave is false if a session is known to lack a clause.
func (c *coverage) mayHave(session int64, clause int) bool {
	return c == nil || (c.clauses[session]|^c.whole)&(1<<clause) != 0
}

// findCoverage finds the sessions that have every clause. It finds them all if any one clause is rare
// enough to list in full. Otherwise it looks among the sessions that use the rarest clause most.
func (s *Store) findCoverage(ctx context.Context, f store.Filter, clauses []object) (*coverage, error) {
	c := &coverage{clauses: map[int64]uint64{}}
	rarest, whole, err := s.count(ctx, c, s.within(f), append(onTurns(f), readable(f)), clauses)
	if c.whole = whole; err == nil && bits.OnesCount64(whole) < len(clauses) && len(rarest) > 0 {
		_, _, err = s.count(ctx, c, s.within(f), append(onTurns(f), terms("session", rarest)), clauses)
	}
	return c, err
}

// count adds to a coverage. It returns the sessions of the rarest clause, and the clauses whose lists were whole.
func (s *Store) count(ctx context.Context, c *coverage, where target, filters, clauses []object) (rarest []int64, whole uint64, err error) {
	size := min(s.sessionsPerClause, sessionsPerQuery/len(clauses))
	lists := object{}
	for i, clause := range clauses {
		lists[strconv.Itoa(i)] = object{"filter": clause, "aggs": object{"inner": object{"terms": object{"field": "session", "size": size, "shard_size": size}}}}
	}
	reply, err := search[struct{}](ctx, s, where, object{"size": 0, "query": allOf(append(filters, anyOf(clauses...))...), "aggs": lists})
	if err != nil {
		return nil, 0, err
	}
	leastLeftOut := 0
	for i := range clauses {
		list := reply.Aggregations[strconv.Itoa(i)].Inner
		if list == nil {
			return nil, 0, store.ErrUnavailable
		}
		var buckets []struct{ Key int64 }
		if err := fastjson.Unmarshal(list.Buckets, &buckets); err != nil {
			return nil, 0, err
		}
		sessions := make([]int64, len(buckets))
		for j, bucket := range buckets {
			sessions[j] = bucket.Key
			c.clauses[bucket.Key] |= 1 << i
		}
		if i == 0 || list.LeftOut < leastLeftOut || list.LeftOut == leastLeftOut && len(sessions) < len(rarest) {
			rarest, leastLeftOut = sessions, list.LeftOut
		}
		if list.LeftOut == 0 {
			whole |= 1 << i
		}
	}
	return rarest, whole, nil
}

// tiers groups the sessions by how many clauses they have.
func (c *coverage) tiers() map[int][]int64 {
	tiers := map[int][]int64{}
	for session, clauses := range c.clauses {
		n := bits.OnesCount64(clauses)
		tiers[n] = append(tiers[n], session)
	}
	return tiers
}
