package statefile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReplaceNeverWritesIntoTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path, old, link := filepath.Join(dir, "new", "file"), filepath.Join(dir, "old"), filepath.Join(dir, "link")
	require.NoError(t, Replace(path, []byte("before"), 0o600))
	require.NoError(t, os.Link(path, old))
	require.NoError(t, os.Symlink(path, link))

	require.NoError(t, Replace(link, []byte("after"), 0o600))
	for file, want := range map[string]string{old: "before", path: "after", link: "after"} {
		got, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Equal(t, want, string(got), file)
	}
	left, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, left, 1)
}
