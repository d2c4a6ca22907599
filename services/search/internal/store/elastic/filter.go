package elastic

import (
	"encoding/json"
	"slices"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// mostTerms is the most values in one terms query, which is the engine's default limit.
const mostTerms = 1 << 16

func term(field string, value any) object { return object{"term": object{field: value}} }

func terms(field string, values any) object { return object{"terms": object{field: values}} }

func bound(field, relation string, value any) object {
	return object{"range": object{field: object{relation: value}}}
}

func allOf(filters ...object) object { return object{"bool": object{"filter": filters}} }

// anyOf needs at least one query.
func anyOf(queries ...object) object { return object{"bool": object{"should": queries}} }

// shardOf is where an owner's documents are.
func (s *Store) shardOf(owner string) target {
	return target{index: s.sessions, routing: []string{routing(owner)}}
}

// within is where the documents in a filter are.
func (s *Store) within(f store.Filter) target {
	if f.Shared != nil {
		return target{index: s.sessions}
	}
	return s.shardOf(f.Owner)
}

// readable selects the heads and turns of the sessions that a filter allows.
func readable(f store.Filter) object {
	if f.Shared == nil {
		return term("owner", f.Owner)
	}
	return anyOf(term("owner", f.Owner), store.Encoded(f.Shared, encodeShared))
}

// encodeShared sorts the numbers, so that the engine knows the filter again and takes it from its cache.
func encodeShared(shared *store.Shared) object {
	var sessions, repositories []int64
	for key := range shared.Sessions {
		sessions = append(sessions, nameOf(key.Owner, key.ID).number())
	}
	for owned := range shared.Repositories {
		repositories = append(repositories, nameOf(owned.Owner, owned.Repository).number())
	}
	lists := []object{{"match_none": object{}}}
	add := func(field string, numbers []int64) {
		slices.Sort(numbers)
		for chunk := range slices.Chunk(numbers, mostTerms) {
			encoded, _ := json.Marshal(chunk) // numbers always encode
			lists = append(lists, terms(field, json.RawMessage(encoded)))
		}
	}
	add("session", sessions)
	add("home", repositories)
	return anyOf(lists...)
}

// onTurns is a filter's tests of a turn, but for whose it is.
func onTurns(f store.Filter) []object { return onLabels(f, term("kind", kindTurn), "time", "time") }

// onHeads is passed by the head of each visible session that has a turn which passes onTurns, and
// by some others.
func onHeads(f store.Filter) []object {
	return onLabels(f, term("visible", true), "first_time", "end_time")
}

func onLabels(f store.Filter, kind object, start, end string) []object {
	tests := []object{kind}
	if f.Agent != "" {
		tests = append(tests, term("agent", f.Agent))
	}
	if f.Repository != "" {
		tests = append(tests, term("repository", f.Repository))
	}
	if f.Branch != "" {
		tests = append(tests, term("branch", f.Branch))
	}
	if !f.Since.IsZero() {
		tests = append(tests, bound(end, "gte", f.Since.UnixMilli()))
	}
	if !f.Until.IsZero() {
		tests = append(tests, bound(start, "lt", f.Until.UnixMilli()))
	}
	return tests
}
