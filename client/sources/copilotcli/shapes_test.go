package copilotcli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func result(id string, second int) string {
	return fmt.Sprintf(`{"type":"result","timestamp":"2026-08-01T09:00:%02dZ","sessionId":%q,"usage":{"premiumRequests":1}}`+"\n", second, id)
}

func TestStdoutIsNamedByItsLastLine(t *testing.T) {
	run := func(id, text string) string {
		return strings.ReplaceAll(logOf(prompt(text), reply(5)), `"id":"e`, `"id":"`+text) + result(id, 9)
	}
	got := sourcetest.Read(t, Stdout{}, sourcetest.Write(t, t.TempDir(), "out.json", run("s1", "a")+run("s2", "b")+run("s1", "c")))
	assert.Equal(t, []string{"a", "c", "b"}, got.Prompts())
	assert.Equal(t, []string{"s1", "s2"}, []string{got.Sessions[0].Id, got.Sessions[1].Id})
	assert.Equal(t, sourcetest.Spend{Out: 5, Premium: 1}, got.Spends()[0])
	assert.Empty(t, got.DamagedLines)
}

func TestTranscriptIsVSCodes(t *testing.T) {
	home := t.TempDir()
	storage := ".config/Code/User/workspaceStorage/w/"
	sourcetest.Write(t, home, storage+"workspace.json", `{"folder":"file:///src/kiln"}`)
	sourcetest.Write(t, home, storage+"GitHub.copilot-chat/transcripts/s1.jsonl", logOf(`session.start {"sessionId":"s1","vscodeVersion":"1.119"}`,
		prompt("a"), tool("multi_replace_string_in_file", `{"replacements":[{"filePath":"/a"},{"filePath":"/b"}]}`, `"success":true`)))
	logs, err := Transcripts{}.Find(sourcetest.Machine("linux", home, nil))
	require.NoError(t, err)
	require.Len(t, logs, 1)
	got := sourcetest.Read(t, Transcripts{}, logs[0].Path)
	assert.Equal(t, []any{"vscode", "/src/kiln", chroniclev1.Fidelity_FIDELITY_TRANSCRIPT}, []any{got.Got.Agent, got.Got.Cwd, got.Fidelity})
	assert.Equal(t, []string{"/a", "/b"}, got.Turns[0].ToolCalls[0].Evidence.Paths)
}

func FuzzStdout(f *testing.F) {
	sourcetest.Fuzz(f, Stdout{}, "a.jsonl", logOf(prompt("a"), reply(5), checkpoint(9, 1))+result("s1", 5)+result("s2", 6))
}

func TestFollow(t *testing.T) {
	sourcetest.Follow(t, Source{}, "s1/events.jsonl", logOf(start, prompt("a"), reply(5), checkpoint(9, 1), prompt("b"), compaction,
		tool("bash", `{"command":"git x"}`, output("<exited with exit code 1>")), reply(2), shutdown(90, 7), resume,
		prompt("c"), usageRecord("s1", 1, ""), checkpoint(20, 2), shutdown(99, 9)))
}
