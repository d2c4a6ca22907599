package storetest

import (
	"slices"

	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// pending returns the owner's turns that lack a model's vectors, each with its prompt in their place.
func (f *Fixture) pending(model string) []store.Placed {
	f.Helper()
	turns, err := f.Store.Unembedded(f.Context(), model, new(f.all()), 100)
	require.NoError(f, err)
	for i, turn := range turns {
		turns[i].Vectors = []byte(turn.Turn.GetPrompt())
	}
	return turns
}

func (f *Fixture) embed(model string, turns []store.Placed) int {
	f.Helper()
	stored, err := f.Store.PutVectors(f.Context(), model, turns)
	require.NoError(f, err)
	return stored
}

// vectors also checks that the fingerprint describes them.
func (f *Fixture) vectors(model string, filter store.Filter) (texts []string) {
	f.Helper()
	turns, err := f.Store.Vectors(f.Context(), model, filter)
	require.NoError(f, err)
	fingerprint, err := f.Store.VectorFingerprint(f.Context(), model, filter)
	require.NoError(f, err)
	require.Equal(f, store.FingerprintOf(turns), fingerprint)
	for _, turn := range turns {
		texts = append(texts, string(turn.Vectors))
	}
	slices.Sort(texts)
	return texts
}

func (f *Fixture) fetched(filter store.Filter, turns ...store.Placed) (texts []string) {
	f.Helper()
	var wanted []store.TurnAddress
	for _, turn := range turns {
		wanted = append(wanted, turn.TurnAddress)
	}
	found, err := f.Store.Fetch(f.Context(), "m", filter, wanted)
	require.NoError(f, err)
	for _, turn := range found {
		texts = append(texts, turn.Turn.GetPrompt()+"="+string(turn.Vectors))
	}
	return texts
}

var recallTests = map[string]func(*Fixture){
	"vectors are kept for one model, and change nothing else": func(f *Fixture) {
		titled := Log("a", Turn(0, "one"), Turn(1, "two", on("acme/web", "dev")), Turn(2, "forked", func(t *chroniclev1.Turn) { t.Inherited = true }))
		titled.Copy.Session.Title = "zebra"
		f.Put(titled, Log("b", Turn(9, "three")))
		before := f.stats(f.all())
		turns := f.pending("m")
		require.Equal(f, "three", turns[0].Turn.GetPrompt())
		require.Equal(f, 3, f.embed("m", turns))

		require.Empty(f, f.pending("m"))
		require.Equal(f, []string{"one", "three", "two"}, f.vectors("m", f.all()))
		require.Equal(f, []string{"two"}, f.vectors("m", store.Filter{Owner: f.Owner, Repository: "web"}))
		require.Equal(f, []string{"three"}, f.vectors("m", store.Filter{Owner: f.Owner, Since: minute(5)}))
		require.Equal(f, []string{"a"}, f.Found("zebra two"))
		require.Equal(f, []string{"a"}, f.Found("zebra"))
		require.Equal(f, before.GetFingerprint(), f.stats(f.all()).GetFingerprint())

		require.Empty(f, f.vectors("next", f.all()))
		require.Equal(f, 3, f.embed("next", f.pending("next")))
		require.Empty(f, f.vectors("m", f.all()))
	},
	"vectors go with their turns": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "kept"), Turn(1, "rewound")), Log("b", Turn(2, "deleted")), Log("c", Turn(3, "erased")))
		f.embed("m", f.pending("m"))
		f.Put(Log("a", Turn(0, "kept"), Turn(4, "instead")))
		f.Delete("b")
		require.Equal(f, []string{"erased", "kept"}, f.vectors("m", f.all()))
		require.Len(f, f.pending("m"), 1)
		_, err := f.Store.Erase(f.Context(), f.Owner)
		require.NoError(f, err)
		require.Empty(f, f.vectors("m", f.all()))
	},
	"vectors that come too late are dropped": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "rewound")), Log("b", Turn(2, "deleted")))
		late := f.pending("m")
		f.Put(Log("a", Turn(0, "instead")))
		f.Delete("b")
		require.Zero(f, f.embed("m", late))
		require.Empty(f, f.vectors("m", f.all()))
		require.Empty(f, f.Found("deleted"))
		require.Empty(f, f.fetched(f.all(), late[0]))
	},
	"another's turn is fetched only while it is shared": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "one")))
		turns := f.pending("m")
		require.Equal(f, []string{"one="}, f.fetched(f.all(), turns...))
		f.embed("m", turns)
		reader := store.Filter{Owner: "reader of " + f.Owner}
		require.Empty(f, f.fetched(reader, turns...))
		reader.Shared = &store.Shared{Sessions: map[store.Key]bool{f.key("a"): true}}
		require.Equal(f, []string{"one=one"}, f.fetched(reader, turns...))
		require.Empty(f, f.vectors("m", reader))
	},
	"the backlog of all owners": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "one"), Turn(1, "two"), Turn(2, "three")))
		turns, err := f.Store.Unembedded(f.Context(), "unused", nil, 2)
		require.NoError(f, err)
		require.Len(f, turns, 2)
	},
	"occurrences need only one clause": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "refund ledger"), Turn(1, "refund")), Log("b", Turn(2, "ledger")), Log("c", Turn(3, "other")))
		New(f.T, f.Store).Put(Log("a", Turn(0, "refund")))
		q, err := query.Parse("refund ledger absent")
		require.NoError(f, err)
		found, err := f.Store.Occurrences(f.Context(), q.Clauses, f.all())
		require.NoError(f, err)
		require.Equal(f, []int{1, 2, 0}, found.Sessions)
		clauses := map[string]uint64{}
		for _, o := range found.Turns {
			clauses[f.fetched(f.all(), store.Placed{TurnAddress: o.TurnAddress})[0]] = o.Clauses
		}
		require.Equal(f, map[string]uint64{"refund ledger=": 3, "refund=": 1, "ledger=": 2}, clauses)
	},
}
