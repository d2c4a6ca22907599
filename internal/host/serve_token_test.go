package host

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServicesThatStartTogetherShareAToken(t *testing.T) {
	home := filepath.Join(t.TempDir(), "new")
	tokens := make([]serveToken, 8)
	var starting sync.WaitGroup
	for i := range tokens {
		starting.Go(func() {
			var err error
			tokens[i], err = loadServeToken(home)
			assert.NoError(t, err)
		})
	}
	starting.Wait()
	for _, token := range tokens {
		assert.Equal(t, tokens[0], token)
	}
}

func TestAnUnsafeServeTokenIsReplaced(t *testing.T) {
	for name, spoil := range map[string]func(path string) error{
		"removed":            os.Remove,
		"emptied":            func(path string) error { return os.Truncate(path, 0) },
		"cut short":          func(path string) error { return os.Truncate(path, 8) },
		"readable by others": func(path string) error { return os.Chmod(path, 0o644) },
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			path := filepath.Join(home, serveTokenFile)
			old, err := loadServeToken(home)
			require.NoError(t, err)
			require.NoError(t, spoil(path))

			token, err := loadServeToken(home)
			require.NoError(t, err)
			assert.NotEqual(t, old, token)
			assert.Len(t, token, len(old))
			assert.True(t, isPrivate(path))
		})
	}
}
