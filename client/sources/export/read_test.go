package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
)

func line(id string, prompts ...string) string {
	var turns []string
	for _, prompt := range prompts {
		turns = append(turns, fmt.Sprintf(`{"hash":"7","index":3,"time":"2026-08-01T09:00:00Z","endTime":"2026-08-01T09:00:00Z","prompt":%q,"newField":1}`, prompt))
	}
	return fmt.Sprintf(`{"session":{"id":%q,"agent":"codex","turnCount":2},"turns":[%s]}`+"\n", id, strings.Join(turns, ","))
}

func TestASessionGoesOnOverLines(t *testing.T) {
	file := line("s1", "a") + line("s1", "b") + `{"session":{"id":"s3"},"turns":[{"time":"noon"}]}` + "\n" + line("s2", "c")
	got := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.jsonl", file))
	assert.Equal(t, []string{"a", "b", "c"}, got.Prompts())
	assert.Len(t, got.Sessions, 2)
	assert.Equal(t, []int{3}, got.DamagedLines)
	assert.Zero(t, got.Turns[0].Hash, "ingest names each turn by its content")
}

func TestIndentedJSONIsRead(t *testing.T) {
	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, []byte("["+line("s1", "a")+","+line("s2", "b")+"]"), "", "  "))
	assert.Equal(t, []string{"a", "b"}, sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.json", indented.String())).Prompts())
}

func FuzzRead(f *testing.F) {
	sourcetest.Fuzz(f, Source{}, "a.jsonl", line("s1", "a", "b")+line("s2", "c"), "["+line("s1", "a")+"]")
}
