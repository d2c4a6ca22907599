package sqlite

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

func TestStrengthIsBM25WithoutRarity(t *testing.T) {
	s := open(t, newPath(t))
	// Every turn has the word, for which FTS5's own score is next to nothing, and all are equally long.
	storetest.New(t, s).Put(storetest.Log("s", storetest.Turn(0, "ibex goat goat"), storetest.Turn(1, "ibex ibex goat"), storetest.Turn(2, "ibex ibex ibex")))
	require.NoError(t, transact(t.Context(), s.reader, func(tx *txn) error {
		strengths, err := column[float64](tx, `SELECT `+strengthSQL+` FROM turn_index WHERE turn_index MATCH 'prompt : ibex' ORDER BY rowid DESC LIMIT 2`)
		require.InEpsilonSlice(t, []float64{6 * 2.2 / (6 + 1.2), 4 * 2.2 / (4 + 1.2)}, strengths, 0.05)
		return err
	}))
}

func TestAVeryCommonWordStillRanksTheBestFirstAndFindsTheRest(t *testing.T) {
	f := storetest.New(t, open(t, newPath(t)))
	const sessions = 3 * measuredSessions
	mention := func(turn *chroniclev1.Turn) { turn.Response = "the ibex is fine" }
	// These two are the oldest and have the fewest matches.
	uploads := []*chroniclev1.Upload{storetest.Log("asked", storetest.Turn(0, "feed the ibex")), storetest.Log("titled", storetest.Turn(0, "feed the ibex"))}
	uploads[0].Copy.Session.Title, uploads[1].Copy.Session.Title = "Chores", "Ibex"
	for i := range sessions - len(uploads) {
		var turns []*chroniclev1.Turn
		for n := range measuredMatches/sessions + 2 {
			turns = append(turns, storetest.Turn(1+n, "feed the goat", mention))
		}
		uploads = append(uploads, storetest.Log(fmt.Sprint("s", i), turns...))
	}
	f.Put(uploads...)

	q, err := query.Parse("ibex")
	require.NoError(t, err)
	var ids []string
	for offset := 0; offset < sessions; offset += 70 {
		ranking, err := f.Store.Search(t.Context(), q, store.Filter{Owner: f.Owner}, offset, 70)
		require.NoError(t, err)
		require.Equal(t, sessions, ranking.Total)
		for _, hit := range ranking.Hits {
			require.NotEmpty(t, hit.Turns)
			ids = append(ids, hit.Session.GetId())
		}
	}
	require.Equal(t, []string{"titled", "asked"}, ids[:2])
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(ids))), sessions)
}

func TestARareWordCountsForMore(t *testing.T) {
	f := storetest.New(t, open(t, newPath(t)))
	f.Put(storetest.Log("rare", storetest.Turn(0, "feed the ibex")))
	for i := range 5 {
		f.Put(storetest.Log(fmt.Sprint("common", i), storetest.Turn(1+i, "feed the goat")))
	}
	require.Equal(t, "rare", f.Found("goat ibex")[0])
}
