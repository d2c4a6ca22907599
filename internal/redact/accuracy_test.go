package redact

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const seeds = 20

// TestAccuracy holds the filter to its targets on the model-labelled sets, which
// keep cases that it is known to get wrong. Run it with -v for the figures.
func TestAccuracy(t *testing.T) {
	f := newFilter(t)
	var recalled int
	for name, target := range map[string]float64{"secrets.txt": 0.97, "places.txt": 0.95, "held_out.txt": 0.7} {
		found, all := recall(t, f, name)
		t.Logf("%s: %d secrets, recall %.3f", name, all/seeds, float64(found)/float64(all))
		assert.GreaterOrEqual(t, float64(found)/float64(all), target, name)
		recalled += found
	}

	var lookalikes, alarms int
	masked := map[string]int{}
	for seed := range uint64(seeds) {
		for _, s := range samples(t, "lookalikes.txt", seed) {
			lookalikes++
			if _, n := f.Redact(s.text); n > 0 {
				alarms += n
				masked[s.template]++
			}
		}
	}
	logMistakes(t, "masked", masked)
	precision := float64(recalled) / float64(recalled+alarms)
	t.Logf("%d look-alikes: precision %.3f", lookalikes/seeds, precision)
	assert.GreaterOrEqual(t, lookalikes/seeds, 150)
	assert.GreaterOrEqual(t, precision, 0.98)
}

func recall(t *testing.T, f *Filter, name string) (found, all int) {
	missed := map[string]int{}
	for seed := range uint64(seeds) {
		for _, s := range samples(t, name, seed) {
			require.NotEmpty(t, s.secrets, s.template)
			clean, _ := f.Redact(s.text)
			for _, secret := range s.secrets {
				if all++; leaked(secret, clean) {
					missed[s.template]++
				} else {
					found++
				}
			}
		}
	}
	logMistakes(t, "missed", missed)
	return found, all
}

func logMistakes(t *testing.T, what string, times map[string]int) {
	for _, template := range slices.Sorted(maps.Keys(times)) {
		t.Logf("%2d/%d %s: %s", times[template], seeds, what, template)
	}
}

func newFilter(tb testing.TB, extra ...Rule) *Filter {
	tb.Helper()
	f, err := New(extra)
	require.NoError(tb, err)
	return f
}
