package passage

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestBest(t *testing.T) {
	padding := strings.Repeat("The cache has four tiers. ", 80)
	for name, test := range map[string]struct {
		replies []string
		want    string
	}{
		"a reason deep in a reply": {
			[]string{padding + "\n\nWe dropped the expiry, because a sleeping laptop loses every entry.\n\n" + padding, "The expiry is dropped from the cache, as you asked."},
			"We dropped the expiry, because a sleeping laptop loses every entry.",
		},
		"without its marks and its code": {
			[]string{"## Cause\n\n- The **expiry** is dropped from [`cache.go`](https://example.com/cache.go)\n```go\nexpiry := 0\n```"},
			"The expiry is dropped from cache.go.",
		},
		"the last of two fixes": {
			[]string{"The cache drops its expiry because of a flag.", "The cache drops its expiry because of the clock."},
			"The cache drops its expiry because of the clock.",
		},
		"not what the agent is about to do": {[]string{"Let me see why the cache drops its expiry."}, ""},
		"not a question":                    {[]string{"Should the cache drop its expiry?"}, ""},
		"not without the rarest word":       {[]string{padding + "We drop the cache because it is slow. We drop its index too."}, ""},
	} {
		var turns []*chroniclev1.Turn
		for _, reply := range test.replies {
			turns = append(turns, &chroniclev1.Turn{Prompt: "yes", Response: reply})
		}
		got, _ := Best(turns, "drop expiry cache")
		assert.Equal(t, test.want, got.Text, name)
	}
}
