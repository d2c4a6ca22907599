package otelfile

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
)

func span(id, parent, session, operation string, second int, more string) string {
	return fmt.Sprintf(`{"traceId":"ab%s","spanId":%q,"parentSpanContext":{"spanId":%q},"name":"x","startTime":[%d,250000000],"endTime":[%d,0],`+
		`"attributes":{"gen_ai.operation.name":%q,"copilot_chat.chat_session_id":%q%s}}`+"\n",
		id[:2], id, parent, 1780000000+second, 1780000009, operation, session, more)
}

var exported = `{"type":"metric","dataPoints":[]}` + "\n{}\n" +
	span("0102", "0101", "", "chat", 1, `,"gen_ai.usage.input_tokens":900.0,"copilot_chat.copilot_usage_nano_aiu":1.2e8`) +
	span("0201", "", "s2", "invoke_agent", 0, `,"copilot_chat.user_request":"b"`) +
	span("0101", "", "s1", "invoke_agent", 0, `,"copilot_chat.user_request":"a","copilot_chat.repo.remote_url":"https://u:p@github.com/acme/kiln.git"`) +
	span("0301", "", "title", "chat", 0, "")

func TestAFileHoldsManySessions(t *testing.T) {
	got := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.jsonl", exported+exported))
	assert.Equal(t, []string{"a", "b"}, got.Prompts())
	assert.Equal(t, []sourcetest.Spend{{In: 900, Nano: 120_000_000}, {}}, got.Spends())
	assert.Equal(t, []string{"vscode", "acme/kiln"}, []string{got.Sessions[0].Agent, got.Sessions[0].Repository})
	assert.Equal(t, time.Unix(1780000000, 25e7).UTC(), got.Turns[0].Time.AsTime())
	assert.Empty(t, got.DamagedLines)
}

func FuzzRead(f *testing.F) {
	sourcetest.Fuzz(f, Source{}, "a.jsonl", exported, `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"01","spanId":"02","parentSpanId":"02",`+
		`"startTimeUnixNano":"1780000000000000000","attributes":[{"key":"gen_ai.operation.name","value":{"stringValue":"execute_tool"}},`+
		`{"key":"gen_ai.conversation.id","value":{"stringValue":"s"}},{"key":"gen_ai.tool.name","value":{"stringValue":"bash"}}]}]}]}]}`)
}
