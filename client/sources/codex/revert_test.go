package codex

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
)

func TestARevertedThreadGoesOnInAnotherRollout(t *testing.T) {
	dir, thread := t.TempDir(), idAt(0)
	write := func(ids, log string) string {
		return sourcetest.Write(t, dir, "rollout-2026-08-01T09-00-00-"+ids+".jsonl", log)
	}
	subagent := func(second, tokens int) string {
		spawned := fmt.Sprintf(`,"source":{"subagent":{"thread_spawn":{"parent_thread_id":%q}}}`, thread)
		return write(idAt(second), logOf(second, meta(idAt(second), spawned), started(second+1), total(tokens, 0)))
	}
	kept := logOf(0, meta(thread, ""), typed("keep"), total(100, 10))
	first := write(thread, kept+logOf(10, typed("take back"), total(300, 30)))
	base := fmt.Sprintf(`,"history_base":{"thread_id":%q,"end_byte_offset":%d}`, thread, len(kept))
	counted := `event_msg {"type":"token_count","info":{"total_token_usage":{"input_tokens":150,"output_tokens":15},"last_token_usage":{"input_tokens":50,"output_tokens":5}}}`
	second := write(thread+"_"+idAt(60), logOf(60, meta(thread, base), typed("another way"), counted))
	early, late := subagent(11, 1000), subagent(62, 2000)

	assert.Equal(t, []sourcetest.Spend{{In: 100, Out: 10}, {In: 1200, Out: 20}}, sourcetest.Read(t, Source{}, first).Spends())
	got := sourcetest.Read(t, Source{}, second)
	assert.Equal(t, []any{thread, []string{"another way"}, []sourcetest.Spend{{In: 2050, Out: 5}}}, []any{got.Got.Id, got.Prompts(), got.Spends()})

	assert.Equal(t, sources.Origin{Path: first, Subagents: []string{idAt(11)}}, Source{}.Origin(sources.Log{Path: early}))
	origin := Source{}.Origin(sources.Log{Path: late})
	assert.Equal(t, []any{second, []string{idAt(62)}}, []any{origin.Path, origin.Subagents})
	assert.Equal(t, []time.Time{epoch.Add(10 * time.Second), epoch.Add(time.Minute)}, []time.Time{origin.Rewind.GetStartTime().AsTime(), origin.Rewind.GetEndTime().AsTime()})

	require.NoError(t, os.Remove(first))
	assert.Equal(t, got.Spends(), sourcetest.Read(t, Source{}, second).Spends(), "the count still goes on from the rollout that is gone")
}
