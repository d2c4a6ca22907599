package storetest

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

func (f *Fixture) assertGone(id string, turn *chroniclev1.Turn) {
	f.Helper()
	assert.NotContains(f, f.Listed(), id)
	assert.Empty(f, f.Found(turn.GetPrompt()))
	assert.NotContains(f, f.scanned(f.all()), turn.GetPrompt())
	ids, err := f.Store.IDs(f.Context(), f.Owner, id, 5)
	require.NoError(f, err)
	assert.Empty(f, ids)
	turns, err := f.Store.Turns(f.Context(), f.key(id), []uint64{turn.GetHash()})
	require.NoError(f, err)
	assert.Empty(f, turns)
}

var removalTests = map[string]func(*Fixture){
	"a tombstone refuses every machine": func(f *Fixture) {
		turn := Turn(0, "narwhal")
		f.Put(Log("a", turn), Log("b", Turn(0, "ibex")))
		assert.Equal(f, 1, f.Delete("a"))
		f.assertGone("a", turn)

		result := f.Put(from("log", "desk", chroniclev1.Fidelity_FIDELITY_LOG, Log("a", turn)))
		assert.Equal(f, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_DELETED, result.GetOutcome())
		f.assertGone("a", turn)
		assert.EqualValues(f, 1, f.stats(f.all()).GetSessionCount())
		assert.Zero(f, f.Delete("a"))

		head, err := f.Store.Head(f.Context(), f.key("a"))
		require.NoError(f, err)
		assert.True(f, head.GetDeleted())
		assert.Empty(f, head.GetCopies())
		assert.Empty(f, head.GetSession().GetTitle())
	},
	"a tombstone can come before its session": func(f *Fixture) {
		assert.Zero(f, f.Delete("a"))
		turn := Turn(0, "narwhal")
		f.Put(Log("a", turn))
		f.assertGone("a", turn)
	},
	"a withdrawn session can come back, and a deleted one cannot": func(f *Fixture) {
		turn := Turn(0, "pelican")
		f.Put(Log("a", turn))
		f.Delete("b")
		removed, err := f.Store.Remove(f.Context(), f.Owner, []string{"a", "b", "unknown"}, false)
		require.NoError(f, err)
		assert.Equal(f, 1, removed)
		f.assertGone("a", turn)

		f.Put(Log("a", turn), Log("b", turn))
		assert.Equal(f, []string{"a"}, f.Found("pelican"))
	},
	"a withdrawal refuses uploads before and after the session's removal, until it is undone": func(f *Fixture) {
		turn := Turn(0, "pelican")
		record := func(withdrawal chroniclev1.Withdrawal) {
			_, err := f.Store.Put(f.Context(), []*store.Write{store.NewWithdrawal(f.key("a"), withdrawal)}, store.PutOptions{})
			require.NoError(f, err)
		}
		f.Put(Log("a", turn))
		record(chroniclev1.Withdrawal_WITHDRAWAL_IN_FORCE)
		assert.True(f, f.Put(Log("a", turn, Turn(1, "more"))).GetWithdrawn())
		assert.Equal(f, []string{"pelican"}, f.Prompts("a"))

		_, err := f.Store.Remove(f.Context(), f.Owner, []string{"a"}, false)
		require.NoError(f, err)
		assert.True(f, f.Put(onMachine("desk", Log("a", turn))).GetWithdrawn())
		f.assertGone("a", turn)

		record(chroniclev1.Withdrawal_WITHDRAWAL_UNDONE)
		f.Put(Log("a", turn))
		assert.Equal(f, []string{"a"}, f.Found("pelican"))
	},
	"staged turns go too": func(f *Fixture) {
		turn := Turn(0, "narwhal")
		staged := Log("a", turn)
		staged.Staged = true
		f.Put(staged)
		f.Delete("a")
		f.assertGone("a", turn)
	},
	"a deletion wins a race with writers": func(f *Fixture) {
		var group errgroup.Group
		turns := []*chroniclev1.Turn{Turn(0, "okapi"), Turn(1, "tapir"), Turn(2, "dugong")}
		for _, turn := range turns {
			w := f.write(from("log", turn.GetPrompt(), chroniclev1.Fidelity_FIDELITY_LOG, Log("a", turn)))
			group.Go(func() error {
				_, err := f.Store.Put(f.Context(), []*store.Write{w}, store.PutOptions{})
				return err
			})
		}
		f.Delete("a")
		require.NoError(f, group.Wait())
		for _, turn := range turns {
			f.assertGone("a", turn)
		}
	},
}
