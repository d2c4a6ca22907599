package copilotcli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
)

const (
	resume     = `session.resume {}`
	silent     = `assistant.message {"content":"ok"}`
	compaction = `session.compaction_complete {"compactionTokensUsed":{"inputTokens":70,"outputTokens":7,"copilotUsage":{"totalNanoAiu":30}}}`
)

func shutdown(in, out int) string {
	return fmt.Sprintf(`session.shutdown {"modelMetrics":{"m":{"usage":{"inputTokens":%d,"outputTokens":%d}}}}`, in, out)
}

func checkpoint(nano int, premium float64) string {
	return fmt.Sprintf(`session.usage_checkpoint {"totalNanoAiu":%d,"totalPremiumRequests":%g}`, nano, premium)
}

func usageRecord(session string, sequence int, more string) string {
	return fmt.Sprintf(`session.usage_record {"usage":{%s"model":"m","inputTokens":100,"outputTokens":10,`+
		`"accounting":{"sourceSessionId":%q,"sequence":%d}}}`, more, session, sequence)
}

func TestUsage(t *testing.T) {
	type spends = []sourcetest.Spend
	a, b := prompt("a"), prompt("b")
	twoRuns := spends{{In: 1000, Out: 100}, {In: 3000, Out: 300}}
	for name, test := range map[string]struct {
		events []string
		want   spends
	}{
		"totals of each run":           {[]string{a, reply(100), shutdown(1000, 100), resume, b, reply(300), shutdown(3000, 300)}, twoRuns},
		"cumulative totals":            {[]string{a, reply(100), shutdown(1000, 100), resume, b, reply(300), shutdown(4000, 400)}, twoRuns},
		"checkpoints imply cumulative": {[]string{a, silent, checkpoint(0, 0), shutdown(1000, 100), resume, b, silent, shutdown(4000, 400)}, twoRuns},
		"input goes by calls":          {[]string{a, reply(100), b, reply(1), reply(1), reply(298), shutdown(4000, 400)}, twoRuns},
		"a fall starts a new count": {[]string{a, silent, checkpoint(0, 0), shutdown(900, 90), resume, b, silent, shutdown(50, 5)},
			spends{{In: 900, Out: 90}, {In: 50, Out: 5}}},
		"resumed only to exit":   {[]string{a, reply(9), shutdown(90, 9), resume, shutdown(90, 9)}, spends{{In: 90, Out: 9}}},
		"crashed run":            {[]string{a, reply(7), resume, b, reply(9), shutdown(90, 9)}, spends{{Out: 7}, {In: 90, Out: 9}}},
		"checkpoints alone":      {[]string{a, silent, checkpoint(5, 0.33), b, silent, checkpoint(25, 0.66)}, spends{{Nano: 5, Premium: 0.33}, {Nano: 20, Premium: 0.33}}},
		"compaction":             {[]string{a, reply(9), compaction, checkpoint(50, 1), shutdown(90, 9)}, spends{{In: 160, Out: 16, Nano: 50, Premium: 1}}},
		"absurd counter":         {[]string{a, reply(9), shutdown(-5, 9)}, spends{{Out: 9}}},
		"premium is for prompts": {[]string{a, silent, silent, b, silent, `session.shutdown {"totalPremiumRequests":2}`}, spends{{Premium: 1}, {Premium: 1}}},
		"model that no message names": {
			[]string{a, reply(9), `session.shutdown {"modelMetrics":{"m":{"usage":{"outputTokens":9}},"n":{"usage":{"outputTokens":4}}}}`}, spends{{Out: 13}}},
		"records beat totals": {[]string{a, usageRecord("s1", 1, ""), usageRecord("s1", 1, ""), reply(10), compaction, shutdown(999, 99)}, spends{{In: 100, Out: 10}}},
		"records after an older run": {[]string{a, reply(9), shutdown(90, 9), resume, b, usageRecord("s1", 1, ""), shutdown(190, 19)},
			spends{{In: 90, Out: 9}, {In: 100, Out: 10}}},
		"records take cost from totals": {[]string{a, usageRecord("s1", 1, ""), usageRecord("s1", 2, ""), checkpoint(7, 3)}, spends{{In: 200, Out: 20, Nano: 7, Premium: 3}}},
		"records with cost": {[]string{a, usageRecord("s1", 1, `"cost":3,"initiator":"user","copilotUsage":{"totalNanoAiu":7},`),
			usageRecord("s1", 2, `"cost":3,"initiator":"agent",`), checkpoint(7, 3)}, spends{{In: 200, Out: 20, Nano: 7, Premium: 3}}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, readEvents(t, test.events...).Spends()) })
	}
}

func TestUnknownUsageIsAbsent(t *testing.T) {
	got := readEvents(t, prompt("a"), silent, `session.shutdown {"modelMetrics":{}}`, resume, prompt("b"), reply(3))
	first, second := got.Turns[0].ModelCalls[0], got.Turns[1].ModelCalls[0]
	assert.Equal(t, "m", first.Model)
	assert.Nil(t, first.Usage)
	assert.Nil(t, second.Usage.InputTokens)
	assert.Equal(t, chroniclev1.UsageBasis_USAGE_BASIS_PARTIAL, second.Basis)
}

func TestForks(t *testing.T) {
	byRecords := readEvents(t, prompt("a"), usageRecord("parent", 1, ""), prompt("b"), usageRecord("s1", 1, ""))
	late := strings.Replace(start, "09:00:00Z", "09:00:04Z", 1)
	byClock := readFile(t, sourcetest.Write(t, t.TempDir(), "a.jsonl", logOf(late, prompt("a"), reply(7), silent, prompt("b"))))
	for _, got := range []*sourcetest.Sink{byRecords, byClock} {
		assert.Equal(t, []bool{true, false}, []bool{got.Turns[0].Inherited, got.Turns[1].Inherited})
	}
}

func TestAnEndlessTurnKeepsItsTotal(t *testing.T) {
	events := []string{prompt("a")}
	for i := range 6000 {
		events = append(events, usageRecord("s1", i, ""))
	}
	got := readEvents(t, events...)
	assert.LessOrEqual(t, len(got.Turns[0].ModelCalls), limits.TurnItems)
	assert.EqualValues(t, 600_000, got.Spends()[0].In)
}

func TestTurnsAddUpToTheSession(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		cumulative := rapid.Bool().Draw(t, "cumulative")
		draw := func(most int) int { return rapid.IntRange(1, most).Draw(t, "n") }
		var events []string
		var want, got sourcetest.Spend
		var in, out, nano int
		for range draw(4) {
			if !cumulative {
				in, out = 0, 0
			}
			for range draw(4) {
				events = append(events, prompt("a"))
				for range draw(3) {
					input, output := draw(90_000), draw(900)
					events = append(events, reply(output))
					in, out, nano = in+input, out+output, nano+input
					want.In, want.Out = want.In+int64(input), want.Out+int64(output)
				}
				if cumulative && draw(2) == 1 {
					events, want.Nano = append(events, checkpoint(nano, 0)), int64(nano)
				}
			}
			events = append(events, shutdown(in, out), resume)
		}
		for _, spend := range readEvents(outer, events...).Spends() {
			got.In, got.Out, got.Nano = got.In+spend.In, got.Out+spend.Out, got.Nano+spend.Nano
		}
		require.Equal(t, want, got)
	})
}
