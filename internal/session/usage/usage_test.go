package usage

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestAdd(t *testing.T) {
	type u = chroniclev1.Usage
	for name, c := range map[string]struct{ total, part, want *u }{
		"nothing known":       {nil, nil, nil},
		"zero is not unknown": {nil, &u{NanoAiu: new(int64(0))}, &u{NanoAiu: new(int64(0))}},
		"figure by figure": {
			&u{InputTokens: new(int64(1)), PremiumRequests: new(0.5)}, &u{InputTokens: new(int64(2)), OutputTokens: new(int64(3))},
			&u{InputTokens: new(int64(3)), OutputTokens: new(int64(3)), PremiumRequests: new(0.5)},
		},
		"no overflow, negative or NaN": {
			&u{InputTokens: new(int64(math.MaxInt64)), OutputTokens: new(int64(1)), PremiumRequests: new(1.0)},
			&u{InputTokens: new(int64(1)), OutputTokens: new(int64(-5)), PremiumRequests: new(math.NaN())},
			&u{InputTokens: new(int64(math.MaxInt64)), OutputTokens: new(int64(1)), PremiumRequests: new(1.0)},
		},
	} {
		before := proto.CloneOf(c.part)
		got := Add(c.total, c.part)
		assert.True(t, proto.Equal(c.want, got), "%s: got %v", name, got)
		Add(got, c.part)
		assert.True(t, proto.Equal(before, c.part), "%s: the part was changed", name)
	}
}
