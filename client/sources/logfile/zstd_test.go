package logfile

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCompressedLogs(t *testing.T) {
	path, scratch := filepath.Join(t.TempDir(), "a.jsonl.zst"), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	for _, size := range []int{3, mostInMemory + 1000} {
		text := bytes.Repeat([]byte("{}\n"), size/3)
		packed := encoder.EncodeAll(text, nil)
		require.NoError(t, os.WriteFile(path, packed, 0o600))
		file, err := Open(path)
		require.NoError(t, err)
		got, err := io.ReadAll(file.reader())
		require.NoError(t, err)
		assert.True(t, bytes.Equal(text, got), "%d bytes", size)
		require.NoError(t, file.Close())

		require.NoError(t, os.WriteFile(path, packed[:len(packed)-2], 0o600))
		_, err = Open(path)
		assert.ErrorContains(t, err, "a.jsonl.zst", "a file that was cut short")
	}
	left, _ := os.ReadDir(scratch)
	assert.Empty(t, left)
}
