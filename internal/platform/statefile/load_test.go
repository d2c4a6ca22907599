package statefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFileThatIsCutShortIsAnError(t *testing.T) {
	const whole = `{"n\u0061me":"C:\\caf\u00e9 \ud83d\ude00","logs":{"a\"b":{"size":12,"failed":true}},"other":[null,"\\"]}`
	path := filepath.Join(t.TempDir(), "state.json")
	load := func(content string) error {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		return Load(path, &struct {
			Name string
			Logs map[string]*struct{ Size int64 }
		}{})
	}
	require.NoError(t, load(whole))
	for end := range len(whole) {
		assert.Error(t, load(whole[:end]), whole[:end])
		assert.Error(t, load(whole[:end]+strings.Repeat("\x00", len(whole)-end)), "%s, and zeros", whole[:end])
	}
}
