package copilothistory

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
)

const (
	messages = `"chatMessages":[{"role":"user","content":"fire it\n\n<reminder>x</reminder>"},
		{"role":"assistant","content":"lit","tool_calls":[{"id":"1","function":{"name":"bash","arguments":"{\"command\":\"make\"}"}}]},
		{"role":"tool","tool_call_id":"1","content":"no rule\n<exited with exit code 2>"}]`
	timeline = `"timeline":[{"type":"user","text":"fire it","timestamp":"2025-10-01T09:00:05Z"},
		{"type":"tool_call_completed","name":"bash","arguments":{"command":"make"},"result":{"type":"success","log":"no rule\n<exited with exit code 2>"}},
		{"type":"copilot","text":"lit"},
		{"type":"user","text":"again"}]`
	opening = `{"sessionId":"s1","startTime":"2025-10-01T09:00:00Z",`
)

func TestRead(t *testing.T) {
	for name, test := range map[string]struct {
		document string
		prompts  []string
		damaged  bool
	}{
		"timeline":      {opening + messages + "," + timeline + "}", []string{"fire it", "again"}, false},
		"messages only": {opening + messages + `,"timeline":[]}`, []string{"fire it"}, false},
		"cut off":       {opening + timeline[:len(timeline)-8], []string{"fire it"}, true},
	} {
		got := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.json", test.document))
		assert.Equal(t, test.prompts, got.Prompts(), name)
		assert.Equal(t, test.damaged, len(got.DamagedLines) > 0, name)
		assert.Equal(t, []any{"s1", "lit", int32(2)}, []any{got.Got.Id, got.Turns[0].Response, got.Turns[0].ToolCalls[0].GetExitCode()}, name)
	}
}

func FuzzRead(f *testing.F) {
	sourcetest.Fuzz(f, Source{}, "a.json", opening+timeline+"}", opening+messages+"}")
}
