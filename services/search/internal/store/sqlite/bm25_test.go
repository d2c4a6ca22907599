package sqlite

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

func TestScoresAreThoseOfFTS5WithinTheLengthClasses(t *testing.T) {
	s := open(t, newPath(t))
	f, random := storetest.New(t, s), rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		text := strings.Repeat("filler ", random.IntN(600))
		if i%10 == 0 {
			text += strings.Repeat("ibex ", 1+random.IntN(9))
		}
		f.Put(storetest.Log(fmt.Sprint("s", i), storetest.Turn(i, text+"end")))
	}
	turns := 0
	require.NoError(t, transact(t.Context(), s.reader, func(tx *txn) error {
		model, err := tx.bm25()
		require.NoError(t, err)
		var id int64
		var frequency, theirs float64
		query := `SELECT rowid, frequency(turn_index, 4, 2, 1, 1), -bm25(turn_index, 4, 2, 1, 1) FROM turn_index WHERE turn_index MATCH 'ibex'`
		return tx.each(query, nil, []any{&id, &frequency, &theirs}, func() error {
			turns++
			// FTS5 weighs a word by ln(x) where this, as Elasticsearch does, has ln(1 + x): 5% more here.
			require.InEpsilon(t, theirs*1.05, model.rarity(20)*model.strength(id, frequency), 0.035)
			return nil
		})
	}))
	require.Equal(t, 20, turns)
}

func TestARareWordCountsForMore(t *testing.T) {
	f := storetest.New(t, open(t, newPath(t)))
	f.Put(storetest.Log("rare", storetest.Turn(0, "feed the ibex")))
	for i := range 5 {
		f.Put(storetest.Log(fmt.Sprint("common", i), storetest.Turn(1+i, "feed the goat")))
	}
	require.Equal(t, "rare", f.Found("goat ibex")[0])
}
