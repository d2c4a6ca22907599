package sqlite

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func newPath(t *testing.T) string {
	return filepath.Join(t.TempDir(), "odd #?% folder", "chronicle.db")
}

func TestConformance(t *testing.T) {
	s := open(t, newPath(t))
	storetest.Run(t, s)
	storetest.RunRecords(t, s)
}

func TestDeletedTextLeavesEveryFile(t *testing.T) {
	path := newPath(t)
	f := storetest.New(t, open(t, path))
	f.Put(storetest.Log("kept", storetest.Turn(0, "about the ibex")))
	f.Put(storetest.Log("gone", storetest.Turn(0, "about the zyzzogeton "+strings.Repeat("and so on ", 2000))))
	f.Put(storetest.Log("gone", storetest.Turn(0, "about the zyzzogeton"), storetest.Turn(1, "more")))
	require.Contains(t, string(allBytes(t, path)), "zyzzogeton")

	f.Delete("gone")

	assert.NotContains(t, string(allBytes(t, path)), "zzogeton")
	assert.Equal(t, []string{"kept"}, f.Found("ibex"))
}

func TestAnErasedOwnerLeavesEveryFile(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	f, other := storetest.New(t, s), storetest.New(t, s)
	f.Put(storetest.Log("a", storetest.Turn(0, "about the zyzzogeton")))
	f.Delete("b")
	other.Delete("c")

	_, err := s.Erase(t.Context(), f.Owner)
	require.NoError(t, err)

	assert.NotContains(t, string(allBytes(t, path)), "zzogeton")
	assert.NotContains(t, string(allBytes(t, path)), f.Owner)
	journal, err := os.ReadFile(s.journalPath())
	require.NoError(t, err)
	assert.Contains(t, string(journal), other.Owner)
}

func allBytes(t *testing.T, path string) []byte {
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	var all []byte
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(filepath.Dir(path), entry.Name()))
		require.NoError(t, err)
		all = append(all, content...)
	}
	return all
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	path := newPath(t)
	f := storetest.New(t, open(t, path))
	f.Delete("any")
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, entry.Name())
	}
}

func TestOpenSideBySide(t *testing.T) {
	path := newPath(t)
	var group errgroup.Group
	ids := make([]string, 8)
	for i := range ids {
		group.Go(func() error {
			s, err := Open(t.Context(), path)
			if err != nil {
				return err
			}
			ids[i] = s.ID()
			return s.Close()
		})
	}
	require.NoError(t, group.Wait())
	assert.Equal(t, ids[0], ids[7])
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	for format, refusal := range map[int]string{currentFormat + 1: "upgrade Chronicle", oldestFormat - 1: "no release wrote"} {
		path := newPath(t)
		_, err := open(t, path).writer.Exec(fmt.Sprint("PRAGMA user_version = ", format))
		require.NoError(t, err)
		_, err = Open(t.Context(), path)
		require.ErrorContains(t, err, refusal)
		assert.NotErrorIs(t, err, store.ErrCorrupt)
	}
}

func TestAnotherAnalyzerVersionRebuildsTheIndex(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	f := storetest.New(t, s)
	f.Put(storetest.Log("a", storetest.Turn(0, "polish the astrolabe")))
	_, err := s.writer.Exec(`INSERT INTO turn_index (turn_index) VALUES ('delete-all'); UPDATE meta SET value = 0 WHERE key = 'analyzer'`)
	require.NoError(t, err)
	require.Empty(t, f.Found("astrolabe"))

	f.Store = open(t, path)
	assert.Equal(t, []string{"a"}, f.Found("astrolabe"))
}

func TestDeletionsHoldWhenTheDatabaseIsLost(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	f := storetest.New(t, s)
	f.Delete("gone")
	require.NoError(t, s.Close())
	require.NoError(t, os.WriteFile(path, bytes.Repeat([]byte("garbage"), 3000), 0o600))
	_, err := Open(t.Context(), path)
	require.ErrorIs(t, err, store.ErrCorrupt)

	rebuilt, aside, err := Rebuild(t.Context(), path, time.Now())
	require.NoError(t, err)
	defer rebuilt.Close()

	f.Store = rebuilt
	f.Put(storetest.Log("gone", storetest.Turn(0, "back again")))
	assert.Empty(t, f.Listed())
	assert.FileExists(t, aside)
	assert.NotEqual(t, s.ID(), rebuilt.ID())
}

func TestRebuildKeepsWhatIsReadable(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	f := storetest.New(t, s)
	for i := range 20 {
		f.Put(storetest.Log(fmt.Sprint("s", i), storetest.Turn(i, fmt.Sprintf("Chore Number %d.", i))))
	}
	revocation := store.Record{RecordKey: store.RecordKey{Kind: "revocation", ID: "a"}, Tags: []string{"x"}}
	require.NoError(t, s.PutRecords(t.Context(), revocation))
	require.NoError(t, s.Check(t.Context()))
	require.NoError(t, s.Close())
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, bytes.ReplaceAll(content, []byte("Chore Number 7."), []byte("Chore Nvmber 7.")), 0o600))

	s = open(t, path)
	require.ErrorIs(t, s.Check(t.Context()), store.ErrCorrupt)
	require.NoError(t, s.Close())
	rebuilt, _, err := Rebuild(t.Context(), path, time.Now())
	require.NoError(t, err)
	defer rebuilt.Close()

	f.Store = rebuilt
	require.NoError(t, rebuilt.Check(t.Context()))
	assert.Len(t, f.Listed(), 19)
	assert.NotContains(t, f.Listed(), "s7")
	records, err := rebuilt.FindRecords(t.Context(), store.RecordQuery{Kind: "revocation", All: []string{"x"}, Limit: 9})
	require.NoError(t, err)
	assert.Len(t, records, 1)
}
