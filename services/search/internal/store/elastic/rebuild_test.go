package elastic

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/elastic/elastictest"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

func TestRebuild(t *testing.T) {
	settings := elastictest.Settings(t)
	direct := open(t, settings)
	f := storetest.New(t, direct)
	f.Put(storetest.Log("a", storetest.Turn(0, "polish the astrolabe"), storetest.Turn(1, "again")))
	f.Delete("gone")
	late := storetest.Log("b", storetest.Turn(0, "late arrival"))
	proxied := settings
	engine := newProxy(t, &proxied)
	s := open(t, proxied)
	isSwap := func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/_aliases") }
	assertWhole := func(t *testing.T) {
		assert.Equal(t, []string{"a"}, f.Found("astrolabe"))
		assert.NoError(t, tryPut(f, direct, storetest.Log("gone", storetest.Turn(0, "astrolabe"))))
		assert.NoError(t, tryPut(f, direct, late))
		assert.Equal(t, []string{"a", "b"}, f.Listed())
		assert.Len(t, elastictest.Indices(t, settings), 3)
	}

	t.Run("reads go on and writers are told to retry", func(t *testing.T) {
		engine.set(func(_ http.ResponseWriter, r *http.Request, _ string) bool {
			if isSwap(r) {
				assert.Equal(t, []string{"a"}, f.Found("astrolabe"))
				assert.ErrorIs(t, tryPut(f, direct, late), store.ErrUnavailable)
				assert.ErrorIs(t, direct.Rebuild(t.Context()), errRebuilding)
			}
			return false
		})
		before := elastictest.Indices(t, settings)
		require.NoError(t, s.Rebuild(t.Context()))
		assert.NotEqual(t, before, elastictest.Indices(t, settings))
		assertWhole(t)
	})

	t.Run("a failure lets writers in again", func(t *testing.T) {
		engine.set(func(w http.ResponseWriter, r *http.Request, body string) bool { return isSwap(r) && busy(w, r, body) })
		require.ErrorIs(t, s.Rebuild(t.Context()), store.ErrUnavailable)
		f.Put(storetest.Log("b", storetest.Turn(0, "a change")))
		assertWhole(t)
	})

	t.Run("another replica finishes one that was cut short", func(t *testing.T) {
		s.lease = 50 * time.Millisecond
		engine.set(func(w http.ResponseWriter, r *http.Request, body string) bool {
			if !isSwap(r) {
				return false
			}
			engine.set(down)
			return down(w, r, body)
		})
		require.Error(t, s.Rebuild(t.Context()))
		time.Sleep(lockLeases * s.lease)
		require.NoError(t, direct.Migrate(t.Context()))
		f.Put(storetest.Log("b", storetest.Turn(0, "a change")))
		assertWhole(t)
	})

	t.Run("a new analyzer rebuilds once, and shuts the old release out", func(t *testing.T) {
		var group errgroup.Group
		var upgraded *Store
		for range 3 {
			replica := open(t, settings)
			replica.version.Analyzer++
			upgraded = replica
			group.Go(func() error { return replica.Migrate(t.Context()) })
		}
		require.NoError(t, group.Wait())
		indices := elastictest.Indices(t, settings)
		require.NoError(t, upgraded.Migrate(t.Context()))
		require.NoError(t, direct.Migrate(t.Context()))
		assert.Equal(t, indices, elastictest.Indices(t, settings))

		changed := storetest.Log("b", storetest.Turn(0, "a change"))
		assert.ErrorIs(t, tryPut(f, direct, changed), store.ErrUnavailable)
		assert.NoError(t, tryPut(f, upgraded, changed))
		assert.Equal(t, []string{"a"}, f.Found("astrolabe"))
		_, err := Open(t.Context(), settings)
		assert.ErrorContains(t, err, "upgrade Chronicle")
	})
}

func TestExpungeWaitsAndThenMerges(t *testing.T) {
	s := open(t, elastictest.Settings(t))
	s.erasedAt.Store(time.Now().UnixMilli())
	require.NoError(t, s.Expunge(t.Context()))
	assert.NotZero(t, s.erasedAt.Load())
	s.erasedAt.Store(time.Now().Add(-expungeDelay).UnixMilli())
	require.NoError(t, s.Expunge(t.Context()))
	assert.Zero(t, s.erasedAt.Load())

	storetest.New(t, s).Delete("a")
	assert.WithinDuration(t, time.Now().Add(removalDelay), time.UnixMilli(s.erasedAt.Load()).Add(expungeDelay), time.Hour)
}
