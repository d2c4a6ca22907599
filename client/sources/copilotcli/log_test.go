package copilotcli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
)

var epoch = time.Date(2026, 8, 1, 9, 0, 0, 0, time.UTC)

const start = `session.start {"sessionId":"s1","copilotVersion":"1.0.14","startTime":"2026-08-01T09:00:00Z","selectedModel":"m",` +
	`"context":{"cwd":"/src/kiln","gitRoot":"/src/kiln","repository":"acme/kiln","hostType":"github","branch":"main"}}`

// logOf writes out events given as "TYPE DATA", a second apart.
func logOf(events ...string) string {
	var log strings.Builder
	for i, e := range events {
		for j, e := range strings.Split(e, "\n") {
			kind, data, _ := strings.Cut(e, " ")
			at := epoch.Add(time.Duration(i) * time.Second).Format(time.RFC3339)
			fmt.Fprintf(&log, `{"type":%q,"data":%s,"id":"e%d.%d","timestamp":%q}`+"\n", kind, data, i, j, at)
		}
	}
	return log.String()
}

func prompt(text string) string { return fmt.Sprintf(`user.message {"content":%q}`, text) }

func reply(tokens int) string {
	return fmt.Sprintf(`assistant.message {"content":"ok","outputTokens":%d}`, tokens)
}

func tool(name, arguments, completion string) string {
	return fmt.Sprintf(`tool.execution_start {"toolCallId":"c","toolName":%q,"arguments":%s}`+"\n"+
		`tool.execution_complete {"toolCallId":"c",%s}`, name, arguments, completion)
}

func output(text string) string { return fmt.Sprintf(`"success":true,"result":{"content":%q}`, text) }

func readEvents(t *testing.T, events ...string) *sourcetest.Sink {
	return readFile(t, sourcetest.Write(t, t.TempDir(), "s1/events.jsonl", logOf(append([]string{start}, events...)...)))
}

// readFile also asserts that a log reads the same in one pass and in two.
func readFile(t *testing.T, path string) *sourcetest.Sink {
	sink, streamed := sourcetest.Read(t, Source{}, path), &sourcetest.Sink{}
	require.NoError(t, read(t.Context(), openFolder(path), path, sourcetest.Keep, streamed, 0))
	require.Equal(t, sink.DamagedLines, streamed.DamagedLines)
	require.Len(t, streamed.Turns, len(sink.Turns))
	for i, turn := range sink.Turns {
		require.True(t, proto.Equal(turn, streamed.Turns[i]), "one pass: %v\ntwo: %v", turn, streamed.Turns[i])
	}
	return sink
}
