package storetest

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

var erasureTests = map[string]func(*Fixture){
	"erasing an owner leaves nothing of theirs, and all of everyone else's": func(f *Fixture) {
		other := New(f.T, f.Store)
		turn := Turn(0, "narwhal")
		staged := Log("staged", turn)
		staged.Staged = true
		f.Put(Log("a", turn), Log("b", turn), staged)
		f.Delete("gone")
		other.Put(Log("a", turn))

		erased, err := f.Store.Erase(f.Context(), f.Owner)
		require.NoError(f, err)
		assert.Equal(f, 2, erased)
		f.assertGone("a", turn)
		f.assertGone("staged", turn)
		heads, err := f.Store.Heads(f.Context(), f.Owner, "", 10)
		require.NoError(f, err)
		assert.Empty(f, heads)
		assert.Equal(f, []string{"a"}, other.Found("narwhal"))
	},
	"sessions expire by their end, and tombstones do not": func(f *Fixture) {
		old := Turn(-100, "trilobite")
		f.Put(Log("old", old), Log("older", Turn(-200, "x")), Log("resumed", Turn(-100, "x"), Turn(0, "y")))
		f.Delete("gone")
		var expired []store.Key
		for range 3 {
			keys, err := f.Store.Expire(f.Context(), minute(-50), 1000)
			require.NoError(f, err)
			expired = append(expired, keys...)
		}
		assert.Subset(f, expired, []store.Key{f.key("old"), f.key("older")})
		assert.NotContains(f, expired, f.key("resumed"))
		f.assertGone("old", old)
		f.Put(Log("gone", Turn(0, "x")))
		assert.Equal(f, []string{"resumed"}, f.Listed())
	},
}
