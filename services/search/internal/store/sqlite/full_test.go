package sqlite

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

func TestAStoreOnAFullDiskIsReadWithItsLog(t *testing.T) {
	path, crashed := filepath.Join(t.TempDir(), "chronicle.db"), filepath.Join(t.TempDir(), "chronicle.db")
	s, err := Open(t.Context(), path)
	require.NoError(t, err)
	defer s.Close()
	f := storetest.New(t, s)
	f.Put(storetest.Log("a", storetest.Turn(0, "the heron")))
	// The turn is only in the write-ahead log, and there was no room for that log's index.
	for _, suffix := range []string{"", "-wal"} {
		content, err := os.ReadFile(path + suffix)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(crashed+suffix, content, 0o600))
	}
	require.NoError(t, os.WriteFile(crashed+"-shm", nil, 0o600))

	f.Store, err = openFull(t.Context(), crashed, store.ErrFull)
	require.NoError(t, err)
	defer f.Store.Close()
	assert.Equal(t, []string{"a"}, f.Found("heron"))
	_, err = f.Store.Remove(t.Context(), f.Owner, []string{"a"}, true)
	assert.ErrorIs(t, err, store.ErrFull)
}
