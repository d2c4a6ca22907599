package codingagent

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

func chunk(id string, created int64, delta string) string {
	return fmt.Sprintf(`data: {"id":%q,"object":"chat.completion.chunk","created":%d,"model":"sweagent-capi:m",`+
		`"usage":{"prompt_tokens":100,"completion_tokens":10},"choices":[{"delta":{"role":"assistant",%s}}]}`+"\n\n", id, created, delta)
}

func calling(id, name, arguments, output string) string {
	return fmt.Sprintf(`"content":%q,"tool_calls":[{"id":%q,"function":{"name":%q,"arguments":%q}}]`, output, id, name, arguments)
}

var saved = chunk("m1", 1780000000, calling("1", "create", `{"path":"/home/runner/work/kiln/kiln/a.go"}`, "")) +
	chunk("m1", 1780000001000, calling("1", "create", `{}`, "Created")) +
	chunk("m2", 1780000002, calling("2", "bash", `{"command":"go test"}`, "FAIL\n<exited with exit code 1>")) +
	chunk("m3", 1780000003, `"content":"Added a.go"`) +
	chunk("m3", 1780000004, `"content":"<pr_title>\nAdd cones\n</pr_title>"`) + "data: [DONE]\n"

func TestSavedLog(t *testing.T) {
	got := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "log.txt", saved))
	turn := got.Turns[0]
	assert.Empty(t, got.DamagedLines)
	assert.Equal(t, []sourcetest.Spend{{In: 300, Out: 30}}, got.Spends())
	assert.Equal(t, []string{"Add cones", "Added a.go", "m", "/home/runner/work/kiln/kiln"},
		[]string{got.Got.Title, turn.Response, turn.ModelCalls[0].Model, turn.Workspace.Cwd})
	require.Len(t, turn.ToolCalls, 2)
	assert.Equal(t, []any{toolcall.Succeeded, toolcall.Failed}, []any{turn.ToolCalls[0].Outcome, turn.ToolCalls[1].Outcome})
	assert.Equal(t, 3*time.Second, turn.EndTime.AsTime().Sub(turn.Time.AsTime()))

	other := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "log.txt", chunk("x", 1780000009, `"content":"hi"`)))
	assert.NotEqual(t, got.Got.Id, other.Got.Id, "two logs of one name are two sessions")
}

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, Source{}, "a.log", saved) }
