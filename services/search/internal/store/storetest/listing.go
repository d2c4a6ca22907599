package storetest

import (
	"fmt"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

var listTests = map[string]func(*Fixture){
	"sessions page by end time, then id": func(f *Fixture) {
		f.Put(Log("old", Turn(0, "x")), Log("tie-b", Turn(5, "x")), Log("tie-a", Turn(5, "x")), Log("resumed", Turn(1, "x"), Turn(9, "y")))
		var ids []string
		var after *store.SessionCursor
		for range 3 {
			page, err := f.Store.Sessions(f.Context(), f.all(), after, 2)
			require.NoError(f, err)
			for _, s := range page {
				ids, after = append(ids, s.GetId()), &store.SessionCursor{End: s.GetEndTime().AsTime().UnixMilli(), ID: s.GetId(), Owner: f.Owner}
			}
		}
		assert.Equal(f, []string{"resumed", "tie-a", "tie-b", "old"}, ids)
	},
	"filters go by turns": func(f *Fixture) {
		code := Log("b", Turn(10, "chore b10", on("Acme/Web", "main")))
		code.Copy.Session.Agent = "vscode"
		f.Put(Log("a", Turn(0, "chore a0"), Turn(20, "chore a20", on("acme/shop", "feat/x"))), code)
		for _, c := range []struct {
			filter   store.Filter
			sessions []string
			turns    []string
		}{
			{store.Filter{Since: minute(20)}, []string{"a"}, []string{"chore a20"}},
			{store.Filter{Until: minute(10)}, []string{"a"}, []string{"chore a0"}},
			{store.Filter{Since: minute(5), Until: minute(15)}, []string{"b"}, []string{"chore b10"}},
			{store.Filter{Repository: "acme/web"}, []string{"b"}, []string{"chore b10"}},
			{store.Filter{Repository: "shop"}, []string{"a"}, []string{"chore a0", "chore a20"}},
			{store.Filter{Repository: "hop"}, nil, nil},
			{store.Filter{Repository: "%"}, nil, nil},
			{store.Filter{Branch: "main"}, []string{"a", "b"}, []string{"chore a0", "chore b10"}},
			{store.Filter{Branch: "feat/x", Until: minute(15)}, nil, nil},
			{store.Filter{Agent: "vscode"}, []string{"b"}, []string{"chore b10"}},
		} {
			name := fmt.Sprintf("%+v", c.filter)
			c.filter.Owner = f.Owner
			assert.Equal(f, c.sessions, f.listed(c.filter), name)
			assert.Equal(f, c.turns, f.scanned(c.filter), name)
			assert.ElementsMatch(f, c.sessions, idsOf(f.search("chore", c.filter, 0, 10)), name)
			assert.EqualValues(f, len(c.turns), f.stats(c.filter).GetTurnCount(), name)
			assert.EqualValues(f, len(c.sessions), f.stats(c.filter).GetSessionCount(), name)
		}
	},
	"a scan stops and resumes, and leaves out what is not counted": func(f *Fixture) {
		f.Put(
			Log("b", Turn(0, "b0"), Turn(1, "b1")),
			Log("a", Turn(0, "inherited", costing(9), func(t *chroniclev1.Turn) { t.Inherited = true }), Turn(1, "a1"), Turn(2, "a2"),
				Turn(3, "my standup", func(t *chroniclev1.Turn) { t.ChronicleOnly = true })),
		)
		var visited []string
		var after *store.TurnCursor
		for range 5 {
			require.NoError(f, f.Store.Scan(f.Context(), f.all(), after, func(s *chroniclev1.Session, turn *chroniclev1.Turn) bool {
				visited, after = append(visited, fmt.Sprint(s.GetId(), turn.GetIndex())), &store.TurnCursor{ID: s.GetId(), Owner: f.Owner, Index: turn.GetIndex()}
				return false
			}))
		}
		assert.Equal(f, []string{"a1", "a2", "b0", "b1"}, visited)
		stats := f.stats(f.all())
		assert.EqualValues(f, 4, stats.GetTurnCount())
		assert.Equal(f, map[string]int32{"copilot-cli": 2}, stats.GetAgentSessions())
		assert.Equal(f, minute(2), stats.GetLastTurnTime().AsTime())
		session, _ := f.Get("a")
		assert.Nil(f, session.GetUsage())
	},
	"the fingerprint follows the data and not the period": func(f *Fixture) {
		window := store.Filter{Owner: f.Owner, Since: minute(50)}
		seen := map[uint64]bool{}
		changed := func() bool {
			fingerprint := f.stats(window).GetFingerprint()
			defer func() { seen[fingerprint] = true }()
			return !seen[fingerprint]
		}
		f.Put(Log("old", Turn(0, "x")), Log("a", Turn(60, "x")), Log("b", Turn(61, "x")))
		changed()
		window.Since = minute(55)
		assert.False(f, changed(), "the period moved")
		f.Put(Log("old", Turn(0, "x"), Turn(1, "y")))
		assert.False(f, changed(), "a session outside it changed")
		f.Put(Log("a", Turn(60, "y")))
		assert.True(f, changed(), "a turn changed")
		f.Put(sighting("a", "laptop", chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED, minute(70)))
		assert.True(f, changed(), "a session changed")
		f.Delete("b")
		assert.True(f, changed(), "a session went")
	},
	"ids by prefix, and heads in order": func(f *Fixture) {
		f.Put(Log("ab2", Turn(0, "x")), Log("ab1", Turn(0, "x")), Log("a_c", Turn(0, "x")))
		f.Delete("ab3")
		for prefix, want := range map[string][]string{"ab": {"ab1", "ab2"}, "a_": {"a_c"}, "AB": nil, "*": nil} {
			ids, err := f.Store.IDs(f.Context(), f.Owner, prefix, 5)
			require.NoError(f, err)
			assert.ElementsMatch(f, want, ids, prefix)
		}
		heads, err := f.Store.Heads(f.Context(), f.Owner, "ab1", 5)
		require.NoError(f, err)
		require.Len(f, heads, 2)
		assert.Equal(f, "ab2", heads[0].GetSession().GetId())
		assert.True(f, heads[1].GetDeleted())
	},
}
