package laptop

import (
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWaitingForAnotherImportIsSaid(t *testing.T) {
	o := Options{Progress: func(string, int, int) {}}
	o.Settings.Home = t.TempDir()
	other := flock.New(filepath.Join(o.Settings.Home, "import.lock"))
	require.NoError(t, other.Lock())
	var happened []string
	o.Warn = func(string, ...any) {
		happened = append(happened, "said")
		assert.NoError(t, other.Close())
	}
	for range 2 {
		require.NoError(t, o.importing(t.Context(), func() error {
			happened = append(happened, "imported")
			return nil
		}))
	}
	assert.Equal(t, []string{"said", "imported", "imported"}, happened)
}
