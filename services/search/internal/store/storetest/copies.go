package storetest

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

var copyTests = map[string]func(*Fixture){
	"a session comes back as it went in": func(f *Fixture) {
		first := Turn(0, "continue", costing(100))
		second := Turn(1, "Round refunds half-even", costing(50), func(t *chroniclev1.Turn) {
			t.Files = []*chroniclev1.File{{Path: "round.go", Edited: true}}
		})
		require.Equal(f, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED, f.Put(Log("a", first, second)).GetOutcome())

		session, turns := f.Get("a")
		assert.True(f, proto.Equal(first, turns[0]) && proto.Equal(second, turns[1]))
		assert.Equal(f, f.Owner, session.GetOwner())
		assert.Equal(f, "Round refunds half-even", session.GetTitle())
		assert.EqualValues(f, 150, session.GetUsage().GetInputTokens())
		assert.Nil(f, session.GetUsage().OutputTokens, "unknown is not zero")
		assert.Equal(f, "round.go", session.GetFiles()[0].GetPath())
	},
	"an unknown session is not found": func(f *Fixture) {
		_, err := f.Store.Head(f.Context(), f.key("nothing"))
		assert.ErrorIs(f, err, store.ErrNotFound)
	},
	"repeating a write changes nothing": func(f *Fixture) {
		upload := Log("a", Turn(0, "one"), Turn(1, "two"))
		f.Put(upload)
		before := f.stats(f.all())
		f.Put(upload, upload)
		assert.True(f, proto.Equal(before, f.stats(f.all())))
		assert.Equal(f, []string{"one", "two"}, f.scanned(f.all()))
	},
	"an upload needs only the new turns": func(f *Fixture) {
		turns := []*chroniclev1.Turn{Turn(0, "one"), Turn(1, "two"), Turn(2, "three")}
		f.Put(Log("a", turns[0]))
		upload := Log("a", turns...)

		upload.Turns = turns[2:]
		result := f.Put(upload)
		assert.Equal(f, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_INCOMPLETE, result.GetOutcome())
		assert.Equal(f, []uint64{turns[1].GetHash()}, result.GetMissingTurnHashes())
		assert.Equal(f, []string{"one"}, f.Prompts("a"))

		upload.Turns = turns[1:]
		f.Put(upload)
		assert.Equal(f, []string{"one", "two", "three"}, f.Prompts("a"))
	},
	"staged turns are invisible until they are listed": func(f *Fixture) {
		var turns []*chroniclev1.Turn
		for i := range 600 {
			turns = append(turns, Turn(i, fmt.Sprint("gondola stage", i)))
		}
		staged := Log("a", turns[:500]...)
		staged.Staged = true
		f.Put(staged)
		assert.Empty(f, f.Listed())
		assert.Empty(f, f.Found("gondola"))
		assert.Empty(f, f.scanned(f.all()))

		upload := Log("a", turns...)
		upload.Turns = turns[500:]
		f.Put(upload)
		assert.Len(f, f.Prompts("a"), 600)
		assert.Equal(f, f.Prompts("a"), f.scanned(f.all()))
		assert.Equal(f, []string{"a"}, f.Found("stage3"))
	},
	"writes in one batch build on each other": func(f *Fixture) {
		one, two := Turn(0, "one"), Turn(1, "two")
		staged, listing := Log("a", one), Log("a", one, two)
		staged.Staged, listing.Turns = true, []*chroniclev1.Turn{two}
		f.Put(staged, Log("b", one), listing)
		assert.Equal(f, []string{"one", "two"}, f.Prompts("a"))
	},
	"the last batch makes the earlier ones visible": func(f *Fixture) {
		upload := Log("a", Turn(0, "quiet arrival"))
		_, err := f.Store.Put(f.Context(), []*store.Write{f.write(upload)}, store.PutOptions{More: true})
		require.NoError(f, err)
		f.Put(upload)
		assert.Equal(f, []string{"a"}, f.Found("arrival"))
	},
	"one id under two owners is two sessions": func(f *Fixture) {
		other := New(f.T, f.Store)
		turn := Turn(0, "the marmot")
		f.Put(Log("a", turn))
		borrowed := Log("a", turn)
		borrowed.Turns = nil
		assert.Equal(f, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_INCOMPLETE, other.Put(borrowed).GetOutcome())
		other.Put(Log("a", Turn(0, "the okapi"), Turn(1, "more")))
		other.Delete("a")
		assert.Equal(f, []string{"the marmot"}, f.Prompts("a"))
		assert.Empty(f, other.Found("marmot"))
	},
	"concurrent writers lose nothing": func(f *Fixture) {
		var group errgroup.Group
		var want []string
		for i := range 6 {
			want = append(want, fmt.Sprint("errand ", i))
			upload := from("log", fmt.Sprint("m", i), chroniclev1.Fidelity_FIDELITY_LOG, Log("a", Turn(10*i, want[i])))
			upload.Copy.Session.EndTime = nil // so that no copy has a later event, and each adds its turn
			w := f.write(upload)
			group.Go(func() error {
				_, err := f.Store.Put(f.Context(), []*store.Write{w}, store.PutOptions{})
				return err
			})
		}
		require.NoError(f, group.Wait())
		assert.Equal(f, want, f.Prompts("a"))
		assert.Equal(f, want, f.scanned(f.all()))
	},
	"a rewrite replaces text under the same hash, unless the copy has changed": func(f *Fixture) {
		isMine := func(h *storagev1.Head) bool { return h.GetSession().GetOwner() == f.Owner }
		stale := func() bool {
			heads, err := f.Store.Stale(f.Context(), "v1", 100)
			require.NoError(f, err)
			return slices.ContainsFunc(heads, isMine)
		}
		upload := Log("a", Turn(0, "the code is swordfish", func(t *chroniclev1.Turn) { t.FilterVersion = "v0" }))
		f.Put(upload)
		require.True(f, stale())
		head, err := f.Store.Head(f.Context(), f.key("a"))
		require.NoError(f, err)
		upload.Turns[0].Prompt, upload.Turns[0].FilterVersion = "the code is masked", "v1"

		for _, step := range []struct {
			digest uint64
			found  []string
		}{{12345, []string{"a"}}, {head.GetCopies()[0].GetDigest(), nil}} {
			w := f.write(upload)
			w.IfDigest = step.digest
			_, err = f.Store.Put(f.Context(), []*store.Write{w}, store.PutOptions{Erase: true})
			require.NoError(f, err)
			assert.Equal(f, step.found, f.Found("swordfish"))
		}
		assert.Equal(f, []string{"the code is masked"}, f.Prompts("a"))
		assert.False(f, stale())
	},
}
