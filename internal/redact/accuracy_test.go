package redact

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestAccuracy holds the filter to its targets on the model-labelled set, which
// keeps cases that it is known to get wrong. Run it with -v for the figures.
func TestAccuracy(t *testing.T) {
	const seeds = 20
	f := newFilter(t)
	var secrets, recalled, lookalikes, alarms int
	mistakes := map[string]int{}
	for seed := range uint64(seeds) {
		for _, s := range samples(t, "secrets.txt", seed) {
			require.NotEmpty(t, s.secrets, s.template)
			clean, _ := f.Redact(s.text)
			for _, secret := range s.secrets {
				secrets++
				if leaked(secret, clean) {
					mistakes["missed: "+s.template]++
				} else {
					recalled++
				}
			}
		}
		for _, s := range samples(t, "lookalikes.txt", seed) {
			lookalikes++
			if _, n := f.Redact(s.text); n > 0 {
				alarms += n
				mistakes["masked: "+s.template]++
			}
		}
	}
	for _, m := range slices.Sorted(maps.Keys(mistakes)) {
		t.Logf("%2d/%d %s", mistakes[m], seeds, m)
	}
	recall, precision := float64(recalled)/float64(secrets), float64(recalled)/float64(recalled+alarms)
	t.Logf("%d secrets, %d look-alikes: recall %.3f, precision %.3f", secrets/seeds, lookalikes/seeds, recall, precision)
	assert.GreaterOrEqual(t, min(secrets, lookalikes)/seeds, 150)
	assert.GreaterOrEqual(t, recall, 0.97)
	assert.GreaterOrEqual(t, precision, 0.95)
}

func newFilter(tb testing.TB, extra ...Rule) *Filter {
	tb.Helper()
	f, err := New(extra)
	require.NoError(tb, err)
	return f
}
