package elastic

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/elastic/elastictest"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

func tryPut(f *storetest.Fixture, s *Store, upload *chroniclev1.Upload) error {
	w, err := store.NewWrite(f.Owner, upload)
	if err == nil {
		_, err = s.Put(f.Context(), []*store.Write{w}, store.PutOptions{})
	}
	return err
}

// count returns how many of an owner's documents pass a test, whatever the heads say.
func count(f *storetest.Fixture, s *Store, test object) int {
	require.NoError(f, s.refresh(f.Context(), s.sessions))
	reply, err := search[struct{}](f.Context(), s, s.shardOf(f.Owner), object{"query": allOf(term("owner", f.Owner), test), "size": 100})
	require.NoError(f, err)
	return len(reply.Hits.Hits)
}

func TestFaults(t *testing.T) {
	settings := elastictest.Settings(t)
	direct := open(t, settings)
	engine := newProxy(t, &settings)
	s := open(t, settings)
	s.lease = 200 * time.Millisecond
	kept, dropped := storetest.Turn(0, "keep this"), storetest.Turn(1, "the zeppelin")
	before, after := []string{"keep this", "the zeppelin"}, []string{"keep this", "the gondola", "and more"}
	update := storetest.Log("a", kept, storetest.Turn(1, "the gondola"), storetest.Turn(3, "and more"))
	rows, dirty := term("kind", kindTurn), bound("dirty_until", "gt", 0)

	// Replacing a turn takes all five steps of a change.
	for name, f := range map[string]fault{"down": down, "busy": busy, "a rejected item": engine.rejectItem} {
		for step := range 5 {
			t.Run(fmt.Sprint(name, " at step ", step+1), func(t *testing.T) {
				owner := storetest.New(t, direct)
				owner.Put(storetest.Log("a", kept, dropped))
				engine.set(fromBulk(step, f))
				require.ErrorIs(t, tryPut(owner, s, update), store.ErrUnavailable)
				want, hidden := before, "gondola"
				if step > 2 {
					want, hidden = after, "zeppelin"
				}
				count(owner, direct, rows)
				assert.Equal(t, want, owner.Prompts("a"), "the session is whole, as it was or as it will be")
				assert.Empty(t, owner.Found(hidden))

				time.Sleep(s.lease)
				require.NoError(t, direct.Sweep(t.Context()))
				assert.Zero(t, count(owner, direct, dirty))
				assert.Equal(t, len(want), count(owner, direct, rows))
				owner.Put(update)
				assert.Equal(t, after, owner.Prompts("a"))
			})
		}
	}

	t.Run("a retry finishes an interrupted deletion", func(t *testing.T) {
		owner := storetest.New(t, direct)
		owner.Put(update)
		engine.set(fromBulk(1, down))
		_, err := s.Remove(t.Context(), owner.Owner, []string{"a"}, true)
		require.ErrorIs(t, err, store.ErrUnavailable)
		assert.Empty(t, owner.Found("gondola"))
		owner.Delete("a")
		assert.Zero(t, count(owner, direct, rows))
	})

	t.Run("a writer that outlives its lease brings nothing back", func(t *testing.T) {
		owner := storetest.New(t, direct)
		var once atomic.Bool
		engine.set(fromBulk(1, func(http.ResponseWriter, *http.Request, string) bool {
			if !once.Swap(true) {
				_, err := direct.Remove(t.Context(), owner.Owner, []string{"a"}, true)
				assert.NoError(t, err)
			}
			return false
		}))
		slow := open(t, settings)
		slow.lease = 2 * time.Second
		require.NoError(t, tryPut(owner, slow, update))
		assert.Empty(t, owner.Listed())
		assert.Zero(t, count(owner, direct, rows))
	})

	t.Run("reads fail rather than come back empty", func(t *testing.T) {
		for _, f := range []fault{down, busy} {
			engine.set(f)
			_, err := find(t.Context(), t, storetest.New(t, s), "anything")
			assert.ErrorIs(t, err, store.ErrUnavailable)
			_, err = s.Head(t.Context(), store.Key{Owner: "alice", ID: "a"})
			assert.ErrorIs(t, err, store.ErrUnavailable)
			assert.ErrorIs(t, s.Ping(t.Context()), store.ErrUnavailable)
		}
	})

	t.Run("a batch takes the same few requests however many sessions it has", func(t *testing.T) {
		var requests atomic.Int32
		engine.set(func(http.ResponseWriter, *http.Request, string) bool { requests.Add(1); return false })
		owner := storetest.New(t, open(t, settings))
		var created, extended []*chroniclev1.Upload
		for i := range 30 {
			longer := storetest.Log(fmt.Sprint("s", i), kept, dropped)
			longer.Turns = longer.Turns[1:]
			created, extended = append(created, storetest.Log(fmt.Sprint("s", i), kept)), append(extended, longer)
		}
		requests.Store(0)
		owner.Put(created...)
		assert.EqualValues(t, 5, requests.Swap(0))
		owner.Put(extended...)
		assert.EqualValues(t, 6, requests.Load())
	})

	t.Run("a session larger than one request goes in parts", func(t *testing.T) {
		owner := storetest.New(t, direct)
		var turns []*chroniclev1.Turn
		for i := range 6 {
			turns = append(turns, storetest.Turn(i, "big", func(t *chroniclev1.Turn) { t.Mode = strings.Repeat("x", bulkBytes/4) }))
		}
		owner.Put(storetest.Log("a", turns...))
		assert.Len(t, owner.Prompts("a"), 6)
	})

	t.Run("a read-only index", func(t *testing.T) {
		owner := storetest.New(t, direct)
		owner.Put(storetest.Log("a", kept))
		require.NoError(t, direct.do(t.Context(), esapi.IndicesAddBlockRequest{Index: []string{s.sessions}, Block: "write"}, nil))
		assert.ErrorIs(t, tryPut(owner, direct, update), store.ErrUnavailable)
		assert.Equal(t, []string{"a"}, owner.Found("keep"))
	})
}
