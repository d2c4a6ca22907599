package elastic

import (
	"context"
	"slices"
	"strconv"

	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	// deepestHit is how far pages go, which is the engine's default limit.
	deepestHit = 10_000
	// tierScore is above any turn's own score, so that more clauses always rank first.
	tierScore = 1000
)

// A lookup is one search.
type lookup struct {
	store  *Store
	filter store.Filter
	// clauses has a query for each clause, named by its index.
	clauses []object
	whole   query.Phrase
	// coverage is nil if there is one clause.
	coverage *coverage
}

// Search implements store.Store. The engine matches turns and not sessions, so a query of several
// clauses first lists the sessions that have each. Those that qualify then rank by
// their best turn, and among equals by the latest.
func (s *Store) Search(ctx context.Context, q query.Query, f store.Filter, offset, limit int) (store.Ranking, error) {
	l := lookup{store: s, filter: f, whole: q.Whole}
	for i, clause := range q.Clauses {
		m := match(clause.Any...)
		m["dis_max"].(object)["_name"] = strconv.Itoa(i)
		l.clauses = append(l.clauses, m)
	}
	offset = min(offset, deepestHit)
	limit = min(limit, deepestHit-offset)
	if len(l.clauses) == 1 {
		return l.rank(ctx, readable(f), nil, offset, limit)
	}

	c, err := s.findCoverage(ctx, f, l.clauses)
	if err != nil || len(c.clauses) == 0 {
		return store.Ranking{}, err
	}
	l.coverage = c
	tiers := c.tiers()
	var complete []object
	if sessions := tiers[len(l.clauses)]; len(sessions) > 0 {
		complete = append(complete, terms("session", sessions))
	}
	if !c.exact() {
		complete = append(complete, allOf(append(slices.Clone(l.clauses), readable(f))...))
	}
	if len(complete) > 0 {
		if ranking, err := l.rank(ctx, anyOf(complete...), nil, offset, limit); err != nil || ranking.Total > 0 {
			return ranking, err
		}
	}

	var bonuses []object
	for n, sessions := range tiers {
		if n > 1 {
			bonuses = append(bonuses, object{"constant_score": object{"filter": terms("session", sessions), "boost": n * tierScore}})
		}
	}
	ranking, err := l.rank(ctx, readable(f), bonuses, offset, limit)
	ranking.Partial = ranking.Total > 0
	return ranking, err
}

// bestTurns is the request for the best turn of each session, among the turns that pass a test.
func (l lookup) bestTurns(among, match object, bonuses []object) object {
	query := object{"filter": append(onTurns(l.filter), among), "must": match}
	if len(bonuses) > 0 {
		query["should"] = bonuses
	}
	return object{
		"query": object{"bool": query}, "collapse": object{"field": "session"},
		"sort": []any{"_score", object{"time": "desc"}, "session"},
	}
}

func (l lookup) rank(ctx context.Context, among object, bonuses []object, offset, limit int) (store.Ranking, error) {
	if len(l.whole) > 0 {
		bonuses = append(bonuses, match(l.whole))
	}
	request := l.bestTurns(among, anyOf(l.clauses...), bonuses)
	request["from"], request["size"] = offset, limit
	request["aggs"] = object{"total": object{"cardinality": object{"field": "session", "precision_threshold": deepestHit}}}
	reply, err := search[turnDocument](ctx, l.store, l.store.within(l.filter), request)
	if err != nil {
		return store.Ranking{}, err
	}
	best := reply.Hits.Hits
	ranking := store.Ranking{Total: int(reply.Aggregations["total"].Value)}
	// The engine's count is an estimate, if a very close one, and the last page knows better.
	if seen := offset + len(best); len(best) > 0 && (len(best) < limit || seen > ranking.Total) {
		ranking.Total = seen
	}
	ranking.Hits, err = l.hits(ctx, best)
	return ranking, err
}
