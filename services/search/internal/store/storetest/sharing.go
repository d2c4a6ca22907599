package storetest

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// assertSees checks that every kind of read finds the same sessions, all of which mention a chore.
func (f *Fixture) assertSees(shared *store.Shared, ids ...string) {
	f.Helper()
	filter := store.Filter{Owner: f.Owner, Shared: shared}
	assert.ElementsMatch(f, ids, f.listed(filter))
	assert.ElementsMatch(f, ids, idsOf(f.search("chore", filter, 0, 10)))
	assert.ElementsMatch(f, ids, idsOf(f.search("chore xylophone", filter, 0, 10)))
	assert.EqualValues(f, len(ids), f.stats(filter).GetSessionCount())
	assert.Len(f, f.scanned(filter), int(f.stats(filter).GetTurnCount()))
}

var sharingTests = map[string]func(*Fixture){
	"a filter adds the sessions that it lists": func(f *Fixture) {
		other, third := New(f.T, f.Store), New(f.T, f.Store)
		f.Put(Log("mine", Turn(0, "chore")))
		other.Put(Log("shared", Turn(0, "chore")), Log("private", Turn(0, "chore")))
		third.Put(Log("shared", Turn(0, "chore")))
		shared := &store.Shared{Sessions: map[store.Key]bool{other.key("shared"): true}}
		f.assertSees(&store.Shared{}, "mine")
		f.assertSees(shared, "mine", "shared")

		filter := store.Filter{Owner: f.Owner, Shared: shared}
		before := f.stats(filter).GetFingerprint()
		assert.NotEqual(f, f.stats(f.all()).GetFingerprint(), before)
		other.Put(Log("private", Turn(1, "another chore")))
		assert.Equal(f, before, f.stats(filter).GetFingerprint(), "what is not shared leaves no trace")
		other.Delete("shared")
		f.assertSees(shared, "mine")
	},
	"a shared repository covers the sessions that worked nowhere else": func(f *Fixture) {
		other := New(f.T, f.Store)
		first := Turn(0, "chore", on("Acme/Shop", "main"))
		other.Put(
			Log("inside", first), Log("strayed", first, Turn(1, "chore", on("", ""))), Log("outside", Turn(0, "chore", on("acme/web", "main"))),
			Log("both", Turn(0, "chore", on("acme/secret", "main")), Turn(1, "chore")), Log("nowhere", Turn(0, "chore", on("", ""))),
		)
		shared := &store.Shared{Repositories: map[store.OwnedRepository]bool{{Owner: other.Owner, Repository: "acme/shop"}: true}}
		f.assertSees(shared, "inside")
		other.Put(Log("inside", first, Turn(2, "chore", on("acme/secret", "main"))))
		f.assertSees(shared)
	},
	"pages tell two owners' sessions with one id apart": func(f *Fixture) {
		other := New(f.T, f.Store)
		f.Put(Log("a", Turn(0, "x")))
		other.Put(Log("a", Turn(0, "x")))
		filter := store.Filter{Owner: f.Owner, Shared: &store.Shared{Sessions: map[store.Key]bool{other.key("a"): true}}}
		var listed, scanned []string
		var session *store.SessionCursor
		var turn *store.TurnCursor
		for range 3 {
			page, err := f.Store.Sessions(f.Context(), filter, session, 1)
			require.NoError(f, err)
			for _, s := range page {
				listed, session = append(listed, s.GetOwner()), &store.SessionCursor{End: s.GetEndTime().AsTime().UnixMilli(), ID: "a", Owner: s.GetOwner()}
			}
			require.NoError(f, f.Store.Scan(f.Context(), filter, turn, func(s *chroniclev1.Session, _ *chroniclev1.Turn) bool {
				scanned, turn = append(scanned, s.GetOwner()), &store.TurnCursor{ID: "a", Owner: s.GetOwner()}
				return false
			}))
		}
		assert.ElementsMatch(f, []string{f.Owner, other.Owner}, listed)
		assert.Equal(f, listed, scanned)
	},
}
