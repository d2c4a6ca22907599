package copilotcli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestToolCalls(t *testing.T) {
	const (
		ok    = " outcome:TOOL_OUTCOME_SUCCEEDED "
		bad   = " outcome:TOOL_OUTCOME_FAILED "
		read  = " kind:TOOL_KIND_READ "
		edit  = " kind:TOOL_KIND_EDIT "
		shell = " kind:TOOL_KIND_SHELL "
	)
	for name, test := range map[string]struct{ events, want string }{
		"old editor views":  {tool("str_replace_editor", `{"command":"view","path":"a"}`, output("é\n")), read + ok + `output_size:3 evidence:{paths:"a"}`},
		"patch":             {tool("apply_patch", `"*** Update File: a\n*** Move to: b\n+*** Add File: no"`, output("")), edit + ok + `evidence:{paths:["a","b"]}`},
		"plan":              {tool("create", `{"path":"C:\\h\\session-state\\s1\\plan.md"}`, output("")), edit + ok},
		"recorded edits":    {tool("novel", `{}`, `"success":true,"fileEdits":[{"path":"a"}]`), edit + ok + `evidence:{paths:"a"}`},
		"error as a string": {tool("edit", `{}`, `"success":false,"error":"no"`), edit + bad + `output_size:2 evidence:{output:"no"}`},
		"denied":            {tool("bash", `{}`, `"success":false,"error":{"code":"denied"}`), shell + "outcome:TOOL_OUTCOME_DENIED"},
		"failed command": {tool("bash", `{"command":"make"}`, output("boom\n<exited with exit code 2>")),
			shell + bad + `command:"make" exit_code:2 output_size:30 evidence:{output:"boom"}`},
		"recorded exit code": {tool("bash", `{}`, `"success":true,"shellExecution":{"exitCode":3}`), shell + bad + "exit_code:3"},
		"quiet success":      {tool("bash", `{"command":"ls"}`, output("a\n<shellId: 1 completed with exit code 0>")), shell + ok + `command:"ls" exit_code:0 output_size:41`},
		"git":                {tool("bash", `{"command":"git push"}`, output("sent")), shell + ok + `command:"git push" output_size:4 evidence:{output:"sent"}`},
		"ends in the background": {
			tool("bash", `{}`, output("<command with shellId: 7 is still running>")) + "\n" + tool("read_bash", `{"shellId":"7"}`, output("x<exited with exit code 1>")),
			shell + bad + `exit_code:1 output_size:42 evidence:{output:"x"}`},
		"GitHub": {tool("github-mcp-server-issue_read", `{"issue_number":7}`, output("{}")),
			`kind:TOOL_KIND_MCP output_size:2 evidence:{arguments:'{"issue_number":7}' output:"{}"}` + ok},
		"other server":       {tool("db-github_query", `{"q":1}`, output("{}")), "kind:TOOL_KIND_MCP output_size:2" + ok},
		"search":             {tool("rg", `{"pattern":"fire.*kiln","path":"/a"}`, output("")), `kind:TOOL_KIND_SEARCH target:"fire.*kiln"` + ok},
		"fetch":              {tool("web_fetch", `{"url":"https://example.com/a"}`, output("")), `target:"https://example.com/a"` + ok},
		"search on a server": {tool("docs-web_search", `{"query":"cone 6"}`, output("")), `kind:TOOL_KIND_MCP target:"cone 6"` + ok},
		"by the user":        {`tool.user_requested {"toolCallId":"c","toolName":"local_shell"}`, shell + "by_user:true"},
		"by a subagent":      {`tool.execution_start {"toolName":"grep","parentToolCallId":"p"}`, "kind:TOOL_KIND_SEARCH by_subagent:true"},
		"outlasts a steering prompt": {
			`tool.execution_start {"toolCallId":"c","toolName":"bash"}` + "\n" + prompt("b") + "\n" + prompt("c") + "\n" + `tool.execution_complete {"toolCallId":"c","success":true}`,
			shell + ok},
	} {
		t.Run(name, func(t *testing.T) {
			got := readEvents(t, prompt("a"), test.events).Turns[0].ToolCalls[0]
			want := &chroniclev1.ToolCall{}
			require.NoError(t, prototext.Unmarshal([]byte(test.want), want))
			if want.Name = got.Name; got.Evidence != nil {
				got.Evidence.Edits = nil // package all tests those, for every source
			}
			assert.True(t, proto.Equal(want, got), "got %v", got)
		})
	}
}
