package sqlite

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

// repaired returns a store with one session, and the damaged file that has the session too.
func repaired(t *testing.T, before func(*Store, *storetest.Fixture)) (*Store, *storetest.Fixture, string) {
	path := newPath(t)
	old := open(t, path)
	f := storetest.New(t, old)
	f.Put(storetest.Log("a", storetest.Turn(0, "polish the astrolabe")))
	f.Delete("long gone")
	before(old, f)
	require.NoError(t, old.Close())
	s, aside, err := Rebuild(t.Context(), path, time.Now().Add(time.Second))
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	f.Store = s
	return s, f, aside
}

func requireNoTrace(t *testing.T, s *Store) {
	t.Helper()
	paths, err := filepath.Glob(s.path + "*")
	require.NoError(t, err)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		require.False(t, bytes.Contains(content, []byte("astrolabe")), path)
	}
}

func TestEveryRemovalReachesTheDamagedFile(t *testing.T) {
	for name, remove := range map[string]func(*Store, *storetest.Fixture) (any, error){
		"delete": func(s *Store, f *storetest.Fixture) (any, error) {
			return s.Remove(t.Context(), f.Owner, []string{"a"}, true)
		},
		"withdraw": func(s *Store, f *storetest.Fixture) (any, error) {
			return s.Remove(t.Context(), f.Owner, []string{"a"}, false)
		},
		"erase": func(s *Store, f *storetest.Fixture) (any, error) { return s.Erase(t.Context(), f.Owner) },
		"expire": func(s *Store, _ *storetest.Fixture) (any, error) {
			return s.Expire(t.Context(), time.Now().AddDate(99, 0, 0), 9)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, f, aside := repaired(t, func(*Store, *storetest.Fixture) {})
			require.NoError(t, open(t, s.path).Close())
			require.FileExists(t, aside, "it is kept until something is removed")
			_, err := remove(s, f)
			require.NoError(t, err)
			requireNoTrace(t, s)
		})
	}
}

func TestOpeningDiscardsADamagedFileThatADeletionLeft(t *testing.T) {
	s, _, aside := repaired(t, func(*Store, *storetest.Fixture) {})
	renamed, later := aside+".keep", time.Now().Add(time.Minute)
	require.NoError(t, os.WriteFile(renamed, nil, 0o600))
	require.NoError(t, os.Chtimes(s.journalPath(), later, later))
	open(t, s.path)
	assert.NoFileExists(t, aside)
	assert.FileExists(t, renamed, "it is not ours")
}

func TestARepairFinishesADeletionThatTheDamageStopped(t *testing.T) {
	s, f, aside := repaired(t, func(old *Store, f *storetest.Fixture) {
		require.Error(t, transact(t.Context(), old.writer, func(tx *txn) error {
			return errors.Join(old.appendJournal(tx, []store.Key{{Owner: f.Owner, ID: "a"}}), store.ErrCorrupt)
		}))
	})
	assert.Empty(t, aside)
	assert.Empty(t, f.Listed())
	requireNoTrace(t, s)
}
