package insights

import (
	"context"
	"fmt"
	"runtime/debug"

	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/insights/internal/cache"
	"github.com/chronicle/chronicle/services/insights/internal/history"
)

// rulesVersion changes when the same history would give another report. It keeps builds that
// carry no version of their own from reading each other's reports.
const rulesVersion = "1"

// mostTurns bounds the memory of a report, which holds its turns all at once.
const mostTurns = 100_000

func codeVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return rulesVersion + " " + build.Main.Version
	}
	return rulesVersion
}

// report returns what build makes of a window's turns, from the cache if it can. The result is the
// caller's to change.
//
// The key has the fingerprint of the window's turns in place of its instants, so a moving window
// hits until its turns change. build must therefore depend on nothing but the turns and variant:
// not on the window, and not on the clock.
func report[R proto.Message](ctx context.Context, s *Service, w window, variant string, build func(history.History) R) (R, error) {
	var none R
	before, err := s.stats(ctx, w)
	if err != nil {
		return none, err
	}
	if before.GetTurnCount() == 0 {
		return build(nil), nil
	}
	if before.GetTurnCount() > mostTurns {
		return none, invalid(fmt.Errorf("the period has %d turns, and a report covers %d at most; choose a shorter one, or one repository", before.GetTurnCount(), mostTurns))
	}
	name := string(none.ProtoReflect().Descriptor().Name())
	key := cache.NewKey(name, s.version, auth.From(ctx), w.repo, w.branch, w.agent, variant, before.GetTurnCount(), before.GetFingerprint())
	encoded, err := s.cache.Get(ctx, key, func() ([]byte, bool, error) {
		h, err := s.read(ctx, w)
		if err != nil {
			return nil, false, err
		}
		// If a write came between the fingerprint and the read, the key does not describe the report.
		after, err := s.stats(ctx, w)
		fits := err == nil && proto.Equal(before, after) && h.TurnCount() == int(before.GetTurnCount())
		encoded, err := proto.Marshal(build(h))
		return encoded, fits, err
	})
	if err != nil {
		return none, err
	}
	result := none.ProtoReflect().New().Interface().(R)
	return result, proto.Unmarshal(encoded, result)
}
