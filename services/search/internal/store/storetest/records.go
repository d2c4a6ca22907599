package storetest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// RunRecords holds an empty store.Records to the contract.
func RunRecords(t *testing.T, s store.Records) {
	key := func(id string) store.RecordKey { return store.RecordKey{Kind: "fruit", ID: id} }
	find := func(t *testing.T, q store.RecordQuery) (ids []string) {
		if q.Kind = "fruit"; q.Limit == 0 {
			q.Limit = 10
		}
		records, err := s.FindRecords(t.Context(), q)
		require.NoError(t, err)
		for _, r := range records {
			ids = append(ids, r.ID)
		}
		return ids
	}
	require.NoError(t, s.PutRecords(t.Context(),
		store.Record{RecordKey: key("lime"), Tags: []string{"green", "sour"}, Time: 20, Body: []byte{0, 255}},
		store.Record{RecordKey: key("lemon"), Tags: []string{"yellow", "sour"}, Time: 20},
		store.Record{RecordKey: key("pear"), Tags: []string{"green"}, Time: 30},
		store.Record{RecordKey: key("a/b, ü"), Time: 10},
		store.Record{RecordKey: store.RecordKey{Kind: "colour", ID: "lime"}, Tags: []string{"green"}, Time: 20},
	))

	t.Run("records/come back by key", func(t *testing.T) {
		records, err := s.GetRecords(t.Context(), key("lime"), key("plum"), key("LIME"))
		require.NoError(t, err)
		assert.Equal(t, map[store.RecordKey]store.Record{key("lime"): {RecordKey: key("lime"), Time: 20, Body: []byte{0, 255}}}, records)
	})
	t.Run("records/are found by tag and time, in pages", func(t *testing.T) {
		assert.Equal(t, []string{"pear", "lemon", "lime", "a/b, ü"}, find(t, store.RecordQuery{}))
		assert.Equal(t, []string{"lime"}, find(t, store.RecordQuery{All: []string{"green", "sour"}}))
		assert.Equal(t, []string{"pear", "lemon", "lime"}, find(t, store.RecordQuery{Any: []string{"green", "sour"}}))
		assert.Empty(t, find(t, store.RecordQuery{Any: []string{"GREEN", "gr*"}}))
		assert.Equal(t, []string{"lemon", "lime"}, find(t, store.RecordQuery{Since: 20, Until: 30}))
		assert.Equal(t, []string{"lime"}, find(t, store.RecordQuery{After: &store.RecordCursor{Time: 20, ID: "lemon"}, Limit: 1}))
	})
	t.Run("records/are added only once", func(t *testing.T) {
		r := store.Record{RecordKey: store.RecordKey{Kind: "nut", ID: "pecan"}, Time: 1}
		require.NoError(t, s.AddRecords(t.Context(), r))
		require.ErrorIs(t, s.AddRecords(t.Context(), store.Record{RecordKey: r.RecordKey, Time: 2}), store.ErrExists)
		records, err := s.GetRecords(t.Context(), r.RecordKey)
		require.NoError(t, err)
		assert.EqualValues(t, 1, records[r.RecordKey].Time)
	})
	t.Run("records/are replaced and deleted whole", func(t *testing.T) {
		require.NoError(t, s.PutRecords(t.Context(), store.Record{RecordKey: key("pear"), Tags: []string{"yellow"}, Time: 5}))
		require.NoError(t, s.DeleteRecords(t.Context(), key("lime"), key("plum")))
		assert.Empty(t, find(t, store.RecordQuery{All: []string{"green"}}))
		assert.Equal(t, []string{"lemon", "pear"}, find(t, store.RecordQuery{All: []string{"yellow"}}))
	})
}
