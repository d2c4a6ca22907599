package sqlite

import (
	"slices"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A condition is a conjunction in SQL, with its arguments.
type condition struct {
	sql  string
	args []any
}

func (c condition) and(sql string, args ...any) condition {
	return condition{sql: c.sql + " AND " + sql, args: slices.Concat(c.args, args)}
}

// onSession is the part of a filter that session s can be tested against.
func onSession(f store.Filter) condition {
	if f.Shared == nil {
		return onAnyonesSession(f).and("s.owner = ?", f.Owner)
	}
	const pairs = "(SELECT value ->> 0, value ->> 1 FROM json_each(?))"
	lists := store.Encoded(f.Shared, encodeShared)
	return onAnyonesSession(f).and("(s.owner = ? OR (s.owner, s.id) IN "+pairs+" OR (s.owner, s.home) IN "+pairs+")", f.Owner, lists[0], lists[1])
}

func encodeShared(shared *store.Shared) [2]string {
	sessions, repositories := [][2]string{}, [][2]string{}
	for key := range shared.Sessions {
		sessions = append(sessions, [2]string{key.Owner, key.ID})
	}
	for owned := range shared.Repositories {
		repositories = append(repositories, [2]string{owned.Owner, owned.Repository})
	}
	return [2]string{list(sessions), list(repositories)}
}

// onAnyonesSession is onSession without the test of whose session it is.
func onAnyonesSession(f store.Filter) condition {
	c := condition{sql: "s.visible"}
	if f.Agent != "" {
		c = c.and("s.agent = ?", f.Agent)
	}
	if !f.Since.IsZero() {
		c = c.and("s.end_time >= ?", f.Since.UnixMilli())
	}
	return c
}

// onTurn is the part of a filter that turn t is tested against.
func onTurn(f store.Filter) condition {
	c := condition{sql: "t.position >= 0"}
	if !f.Since.IsZero() {
		c = c.and("t.time >= ?", f.Since.UnixMilli())
	}
	if !f.Until.IsZero() {
		c = c.and("t.time < ?", f.Until.UnixMilli())
	}
	if f.Repository != "" {
		c = c.and("substr(t.repository, -length(?)) = ?", "/"+f.Repository, "/"+f.Repository)
	}
	if f.Branch != "" {
		c = c.and("t.branch = ?", f.Branch)
	}
	return c
}

// onCountedTurn is the whole filter, for a join of sessions s and their turns t.
func onCountedTurn(f store.Filter) condition {
	turn := onTurn(f)
	return onSession(f).and(turnsOf("s.pk")).and("t.counted").and(turn.sql, turn.args...)
}
