package codex

import (
	"fmt"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
)

func TestEachResponseCountsOnceAtItsTier(t *testing.T) {
	used := func(thread, id string, in int) string {
		return fmt.Sprintf(`token_usage_record {"thread_id":%q,"response_id":%q,"usage":{"input_tokens":%d,"output_tokens":1}}`, thread, id, in)
	}
	tier := func(name string) string {
		return `event_msg {"type":"thread_settings_applied","thread_settings":{"service_tier":` + name + `}}`
	}
	id := idAt(0)
	log := logOf(0, meta(id, ""), typed("fire"), total(10, 1),
		tier(`"priority"`), used(id, "a", 20), used(id, "a", 20), total(30, 2), used("another", "b", 99),
		used(id, "c", 300), `compacted {"compaction_response_id":"c"}`, total(30, 2),
		tier("null"), used(id, "d", 40), total(70, 3))
	var got []string
	for _, call := range sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.jsonl", log)).Turns[0].ModelCalls {
		got = append(got, fmt.Sprint(call.Usage.GetInputTokens(), call.Tier.Number(), call.Compaction))
	}
	assert.Equal(t, []string{"10 0 false", "20 1 false", "300 1 true", "40 0 false"}, got)
}

func TestACompressedRolloutIsTheSameLogAndHasItsName(t *testing.T) {
	home, id := t.TempDir(), idAt(0)
	find := func() sources.Log {
		logs, err := Source{}.Find(sourcetest.Machine("linux", home, nil))
		require.NoError(t, err)
		require.Len(t, logs, 1)
		return logs[0]
	}
	name := ".codex/sessions/2026/08/01/rollout-2026-08-01T09-00-00-" + id + ".jsonl"
	log := logOf(0, meta(id, ""), typed("fire"), `event_msg {"type":"thread_name_updated","thread_id":"another","thread_name":"Theirs"}`)
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	packed := sourcetest.Write(t, home, name+compressed, string(encoder.EncodeAll([]byte(log), nil)))
	got := sourcetest.Read(t, Source{}, find().Path)
	assert.Equal(t, []any{id, "", []string{"fire"}}, []any{got.Sessions[0].Id, got.Sessions[0].Title, got.Prompts()})

	index := fmt.Sprintf("{\"id\":%q,\"thread_name\":\"Draft\"}\nbroken\n{\"id\":%[1]q,\"thread_name\":\"Kiln\"}\n", id)
	sourcetest.Write(t, home, ".codex/"+indexFile, index)
	assert.Equal(t, sources.Log{Path: packed, Extra: "Kiln"}, find())
	assert.Equal(t, "Kiln", sourcetest.Read(t, Source{}, packed).Sessions[0].Title)

	plain := sourcetest.Write(t, home, name, log)
	assert.Equal(t, plain, find().Path)
	assert.Equal(t, Source{}.Origin(find()), Source{}.Origin(sources.Log{Path: packed}))
}
