package storetest

import (
	"fmt"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const minutesPerWeek = 7 * 24 * 60

// calling adds a single call to a model.
func calling(model string, input int64) func(*chroniclev1.Turn) {
	return func(t *chroniclev1.Turn) {
		t.ModelCalls = append(t.ModelCalls, &chroniclev1.ModelCall{
			Model: model, Basis: chroniclev1.UsageBasis_USAGE_BASIS_CALL, Usage: &chroniclev1.Usage{InputTokens: &input}, BySubagent: true,
		})
	}
}

// twoWeeks selects Epoch's week and the next.
func twoWeeks(owners ...string) store.SumQuery {
	return store.SumQuery{Owners: owners, Since: period.WeekOf(Epoch), Until: period.WeekOf(Epoch).Add(2 * period.Week)}
}

func (f *Fixture) sums(q store.SumQuery, thresholds ...int64) []store.Sum {
	f.Helper()
	sums, err := f.Store.Sums(f.Context(), q, thresholds)
	require.NoError(f, err)
	return sums
}

// summed describes the owner's sums.
func (f *Fixture) summed(thresholds ...int64) (lines []string) {
	f.Helper()
	q := twoWeeks(f.Owner)
	for _, s := range f.sums(q, thresholds...) {
		week := (s.Week - q.Since.UnixMilli()) / period.Week.Milliseconds()
		lines = append(lines, fmt.Sprintf("week %d %s %q from %d: %.0f in %.0f", week, s.Agent, s.Model, s.Size, s.Figures[pricing.Input], s.Figures[pricing.Turns]))
	}
	return lines
}

var totalTests = map[string]func(*Fixture){
	"sums are by week, agent and model": func(f *Fixture) {
		const monday = minutesPerWeek - 9*60
		editor := Log("b", Turn(3, "d", calling("x", 8)))
		editor.Copy.Session.Agent = "vscode"
		f.Put(editor, Log("a",
			Turn(monday-minutesPerWeek-1, "before", calling("x", 100)), Turn(0, "a", calling("x", 1), calling(`"y"`, 2)), Turn(1, "no calls"),
			Turn(monday-1, "b", calling("x", 4)), Turn(monday, "c", calling("x", 16)), Turn(monday+minutesPerWeek, "after", calling("x", 100))))
		assert.ElementsMatch(f, []string{
			`week 0 copilot-cli "x" from 0: 5 in 2`, `week 0 copilot-cli "\"y\"" from 0: 2 in 0`, `week 0 copilot-cli "" from 0: 0 in 1`,
			`week 0 vscode "x" from 0: 8 in 1`, `week 1 copilot-cli "x" from 0: 16 in 1`,
		}, f.summed())
	},

	"every figure comes back, for the listed owners only": func(f *Fixture) {
		turn := Turn(0, "a", func(t *chroniclev1.Turn) {
			t.ModelCalls = []*chroniclev1.ModelCall{{Model: "x", RequestCount: 3, Usage: &chroniclev1.Usage{
				InputTokens: new(int64(100)), OutputTokens: new(int64(7)), CacheReadTokens: new(int64(20)), CacheWriteTokens: new(int64(30)),
				NanoAiu: new(int64(1<<52 + 1)), PremiumRequests: new(0.33),
			}}}
		})
		second, third := New(f.T, f.Store), New(f.T, f.Store)
		var want []store.Sum
		for _, owner := range []*Fixture{f, second, third} {
			owner.Put(Log("a", turn))
			want = append(want, store.Sum{Owner: owner.Owner, Agent: "copilot-cli", Week: period.WeekOf(Epoch).UnixMilli(), Line: pricing.Meter("copilot-cli", turn)[0]})
		}
		assert.ElementsMatch(f, want[:2], f.sums(twoWeeks(f.Owner, second.Owner)))
		assert.Empty(f, f.sums(twoWeeks()))
	},

	"sizes are split at the thresholds": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "a", calling("x", 10), calling("x", 200_000), calling("x", 200_001), calling("x", 272_000), calling("x", 300_000))))
		assert.ElementsMatch(f, []string{
			`week 0 copilot-cli "x" from 0: 200010 in 1`, `week 0 copilot-cli "x" from 200001: 472001 in 0`, `week 0 copilot-cli "x" from 272001: 300000 in 0`,
		}, f.summed(200_000, 272_000))
	},

	"sums and their fingerprint follow the counted turns": func(f *Fixture) {
		fingerprint := func() uint64 {
			sum, err := f.Store.SumsFingerprint(f.Context(), twoWeeks(f.Owner))
			require.NoError(f, err)
			return sum
		}
		empty, first := fingerprint(), Turn(1, "a", calling("x", 1))
		inherited := Turn(0, "inherited", calling("x", 100), func(t *chroniclev1.Turn) { t.Inherited = true })
		f.Put(Log("a", inherited, first, Turn(2, "b", calling("x", 2))))
		f.Put(from("log", "desktop", chroniclev1.Fidelity_FIDELITY_LOG, Log("a", inherited, first)))
		assert.Equal(f, []string{`week 0 copilot-cli "x" from 0: 3 in 2`}, f.summed())
		whole := fingerprint()

		f.Put(Log("later", Turn(2*minutesPerWeek, "c", calling("x", 4))))
		assert.Equal(f, whole, fingerprint())

		f.Put(Log("a", inherited, first, Turn(3, "after a rewind", calling("x", 4))))
		assert.Equal(f, []string{`week 0 copilot-cli "x" from 0: 7 in 2`}, f.summed())
		assert.NotContains(f, []uint64{empty, whole}, fingerprint())

		f.Delete("a")
		assert.Empty(f, f.summed())
		assert.Equal(f, empty, fingerprint())
	},
}
