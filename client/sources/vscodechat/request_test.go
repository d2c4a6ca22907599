package vscodechat

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// readRequests reads a session whose requests all have the prompt "a" and the given members.
func readRequests(t *testing.T, members ...string) *sourcetest.Sink {
	document := `{"sessionId":"s1","requests":[{"message":{"text":"a"},` + strings.Join(members, `},{"message":{"text":"a"},`) + `}]}`
	return sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "s1.json", document))
}

func invocation(tool, members string) string {
	return `{` + members + `"kind":"toolInvocationSerialized","isComplete":true,"toolId":"` + tool + `"}`
}

func editOf(path string) string {
	return `{"kind":"textEditGroup","uri":{"scheme":"file","path":"` + path + `"},"edits":[[{"text":"x"}]]}`
}

func TestRequest(t *testing.T) {
	const ok, edit = " outcome:TOOL_OUTCOME_SUCCEEDED ", " kind:TOOL_KIND_EDIT "
	response := func(parts ...string) string { return `"response":[` + strings.Join(parts, ",") + `]` }
	linking := func(path string) string {
		return `"invocationMessage":{"uris":{"u":{"scheme":"file","path":"` + path + `"}}},`
	}
	for name, test := range map[string]struct{ members, want string }{
		"text": {response(`{"kind":"thinking","value":["hm"]}`, `{"value":"See "}`, `7`, `{"kind":"inlineReference","inlineReference":{"uri":{"path":"/x/a.go"}}}`,
			`{"kind":"markdownVuln","content":{"value":"."}}`, "{\"value\":\"\\n```\\n\"}", `{"kind":"codeblockUri"}`), `response:"See a.go." response_length:9`},
		"edit with no call": {response(editOf("/c:/a"), editOf("/C:/a")), `tool_calls:{name:"textEditGroup"` + edit + ok + `evidence:{paths:"c:\\a"}}`},
		"edit after its call": {response(`{"kind":"prepareToolInvocation"}`, invocation("copilot_insertEdit", ""), invocation("vscode_editFile_internal", ""), editOf("/a")),
			`tool_calls:{name:"copilot_insertEdit"` + edit + ok + `evidence:{paths:"/a"}}`},
		"call that changed nothing": {response(invocation("copilot_replaceString", linking("/a")), invocation("copilot_createFile", linking("/b")), editOf("/b")),
			`tool_calls:{name:"copilot_replaceString"` + edit + `evidence:{paths:"/a"}} tool_calls:{name:"copilot_createFile"` + edit + ok + `evidence:{paths:"/b"}}`},
		"arguments in rounds": {response(invocation("copilot_readFile", "")) +
			`,"result":{"metadata":{"toolCallRounds":[{"toolCalls":[{"id":"1","name":"read_file","arguments":"{\"filePath\":\"/fire/SKILL.md\"}"}]}],"toolCallResults":{"1":{"content":[{"value":"abc"}]}}}}`,
			`skills:"fire" tool_calls:{name:"copilot_readFile" kind:TOOL_KIND_READ output_size:3 evidence:{paths:"/fire/SKILL.md"}` + ok + `}`},
		"search": {response(invocation("copilot_findTextInFiles", "")) +
			`,"result":{"metadata":{"toolCallRounds":[{"toolCalls":[{"name":"grep_search","arguments":"{\"query\":\"kiln\"}"}]}]}}`,
			`tool_calls:{name:"copilot_findTextInFiles" kind:TOOL_KIND_SEARCH target:"kiln"` + ok + `}`},
		"fetch": {`"result":{"metadata":{"toolCallRounds":[{"toolCalls":[{"name":"fetch_webpage","arguments":{"urls":["https://example.com"],"query":"x"}}]}]}}`,
			`tool_calls:{name:"fetch_webpage" target:"https://example.com"}`},
		"failed command": {response(invocation("run_in_terminal",
			`"toolSpecificData":{"commandLine":{"original":"x","userEdited":"make"},"terminalCommandOutput":{"text":"boom"},"terminalCommandState":{"exitCode":2}},`)),
			`tool_calls:{name:"run_in_terminal" kind:TOOL_KIND_SHELL outcome:TOOL_OUTCOME_FAILED command:"make" exit_code:2 output_size:4 evidence:{output:"boom"}}`},
		"skipped": {response(invocation("x", `"isConfirmed":{"type":5},"subAgentInvocationId":"s",`)), `tool_calls:{name:"x" outcome:TOOL_OUTCOME_DENIED by_subagent:true}`},
		"GitHub": {response(invocation("mcp_github_get", `"resultDetails":{"input":"{\"n\":1}","output":[{"value":"{}"}]},`)),
			`tool_calls:{name:"mcp_github_get" kind:TOOL_KIND_MCP output_size:2 evidence:{arguments:'{"n":1}' output:"{}"}` + ok + `}`},
		"subagent": {response(invocation("runSubagent", `"toolSpecificData":{"agentName":"Plan"},`)), `subagents:"Plan" tool_calls:{name:"runSubagent" kind:TOOL_KIND_SUBAGENT` + ok + `}`},
		"attachments": {`"modeInfo":{"kind":"ask"},"variableData":{"variables":[{"name":"prompt:AGENTS.md","automaticallyAdded":true},{"name":"prompt:ship.prompt.md"},` +
			`{"kind":"file","name":"a","value":{"scheme":"file","path":"/a"}}]}`, `mode:"ask" skills:"ship" attachments:{kind:"file" name:"/a"}`},
		"cancelled":    {`"result":{"errorDetails":{"code":"canceled"}}`, "outcome:TURN_OUTCOME_ABORTED"},
		"failed":       {`"result":{"errorDetails":{"message":"quota"}}`, `outcome:TURN_OUTCOME_FAILED error:"quota"`},
		"auto":         {`"modelId":"copilot/auto","result":{"metadata":{"resolvedModel":"m-4-6"}}`, `model_calls:{model:"m-4-6"}`},
		"own provider": {`"modelId":"ollama/a/b","result":{"details":"B • 1x"}`, `model_calls:{model:"ollama/a/b" own_provider:true}`},
		"last call only": {`"modelId":"copilot/m","promptTokens":200,"completionTokens":9,"result":{"details":"M • 0,33x",` +
			`"usage":{"promptTokens":1,"completionTokens":1,"promptTokenDetails":[{"label":"Tool Definitions","percentageOfPrompt":50}]}}`,
			`tool_definition_tokens:100 model_calls:{model:"m" basis:USAGE_BASIS_PARTIAL usage:{input_tokens:200 output_tokens:9 premium_requests:0.33}}`},
		"totals": {`"promptTokens":1,"copilotCredits":1.5,"modelTotals":[{"model":"m","inputTokens":90,"cachedTokens":50,"outputTokens":9}]`,
			`model_calls:{model:"m" basis:USAGE_BASIS_TURN usage:{input_tokens:90 cache_read_tokens:50 output_tokens:9 nano_aiu:1500000000}}`},
	} {
		t.Run(name, func(t *testing.T) {
			got, want := readRequests(t, test.members).Turns[0], &chroniclev1.Turn{}
			require.NoError(t, prototext.Unmarshal([]byte(`prompt:"a" prompt_length:1 `+test.want), want))
			got.Time, got.EndTime, got.Messages = nil, nil, nil
			for _, call := range got.ModelCalls {
				call.Time = nil
			}
			assert.True(t, proto.Equal(want, got), "got %v", got)
		})
	}
}

func TestUntypedRequestsJoinTheTurnBefore(t *testing.T) {
	got := readRequests(t,
		`"timestamp":1780000000000,"response":[{"value":"One."}],"copilotCredits":1`,
		`"confirmation":"Continue","response":[{"value":"Two."}],"copilotCredits":1`,
		`"shouldBeRemovedOnSend":{},"response":[{"value":"Undone."}],"copilotCredits":1`,
		`"copilotCredits":1,"sessionCopilotCredits":6`)
	assert.Equal(t, []string{"user: a", "agent: One.", "agent: Two.", "user: a"}, got.Said())
	assert.Equal(t, []sourcetest.Spend{{Nano: 3e9}, {Nano: 3e9}}, got.Spends())
	assert.Equal(t, got.Turns[0].Time.AsTime(), got.Turns[1].Time.AsTime())
}

func TestWhatIsSaid(t *testing.T) {
	const questions = `"kind":"questionCarousel","questions":[{"id":"q","title":"Fuel","message":{"value":"Which?"},"options":[{"label":"Wood","value":"w"}]}]`
	const asked = "agent question: Which?\n- Wood"
	for parts, want := range map[string][]string{
		`{"value":"Look"},{"value":"ing.\n"},` + invocation("x", "") + `,{"kind":"thinking","value":"no"},{"value":"\nFound."}`: {"agent: Looking.", "agent: Found."},
		`{"value":"So:"},{` + questions + `,"data":{"q":{"selectedValues":["w"],"freeformValue":"but dry"}}}`:                   {"agent: So:", asked, "user answer: Wood\nbut dry"},
		`{` + questions + `,"data":{"q":"neither"}}`:                                                                            {asked, "user answer: neither"},
		`{` + questions + `,"data":{"q":{"selectedValue":"w"}},"autoReply":true}`:                                               {asked},
		`{` + questions + `}`: {asked},
		`{"kind":"planReview","content":"Load it","data":{"rejected":true,"feedback":"Dry it first"}}`: {"agent plan: Load it", "user refusal: Dry it first"},
		`{"kind":"hook","systemMessage":"no"},{"kind":"systemNotification","content":{"value":"no"}}`:  nil,
	} {
		assert.Equal(t, append([]string{"user: a"}, want...), readRequests(t, `"response":[`+parts+`]`).Said(), parts)
	}
}
