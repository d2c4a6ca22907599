package claudecode

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

const (
	parentID = "11111111-1111-4111-8111-111111111111"
	forkID   = "22222222-2222-4222-8222-222222222222"
)

// logOf writes out records given as their members, a second apart from second `from` on.
func logOf(from int, records ...string) string {
	var log strings.Builder
	for i, r := range records {
		at := time.Date(2026, 8, 1, 9, 0, from+i, 0, time.UTC).Format(time.RFC3339)
		fmt.Fprintf(&log, `{"parentUuid":null,%s,"uuid":"u%d","timestamp":%q,"sessionId":"s1","cwd":"/src/kiln","gitBranch":"main"}`+"\n", r, from+i, at)
	}
	return log.String()
}

func user(text string) string { return fmt.Sprintf(`"type":"user","message":{"content":%q}`, text) }

func assistant(id string, output int, block string) string {
	return fmt.Sprintf(`"type":"assistant","message":{"id":%q,"model":"m","content":[%s],`+
		`"usage":{"input_tokens":1,"cache_read_input_tokens":90,"cache_creation_input_tokens":9,"output_tokens":%d}}`, id, block, output)
}

func says(text string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, text) }

func uses(id, name, input string) string {
	return assistant(id, 1, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, name, input))
}

func result(id, text string, isError bool) string {
	return fmt.Sprintf(`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]}`, id, text, isError)
}

func readRecords(t *testing.T, records ...string) *sourcetest.Sink {
	return sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.jsonl", logOf(0, records...)))
}

func TestOnlyWhatWasTypedIsAPrompt(t *testing.T) {
	got := readRecords(t,
		user("<ide_opened_file>a.go</ide_opened_file>\n<system-reminder>be nice</system-reminder>\nfire the kiln"),
		user("caveat")+`,"isMeta":true`,
		user("look around")+`,"isSidechain":true`,
		user("<command-name>/model</command-name><command-args>opus</command-args>"), user("<local-command-stdout>set</local-command-stdout>"),
		user("<command-name>/commit</command-name><command-args></command-args>"), assistant("a", 1, says("committed")),
		user("<task-notification>done</task-notification>"),
		`"type":"system","subtype":"compact_boundary","compactMetadata":{"trigger":"auto","preTokens":900}`,
		user("so far: glazes")+`,"isCompactSummary":true`,
		user("<command-message>plan</command-message>\n<command-name>/plan</command-name>\n<command-args>add cones</command-args>"),
		assistant("b", 1, says("planned")),
		`"type":"attachment","attachment":{"type":"queued_command","prompt":"and hurry"}`,
		user("[Request interrupted by user]"),
		`"type":"ai-title","aiTitle":"Kiln"`)
	assert.Equal(t, []string{"fire the kiln", "/plan add cones", "and hurry"}, got.Prompts())
	assert.Equal(t, []string{"commit"}, got.Turns[0].Skills)
	assert.Equal(t, "so far: glazes", got.Turns[0].Checkpoints[0].Summary)
	assert.EqualValues(t, 900, got.Turns[0].Compactions[0].TokensBefore)
	assert.Equal(t, chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED, got.Turns[2].Outcome)
	assert.Equal(t, []string{"s1", "Kiln", "main", "/src/kiln"}, []string{got.Got.Id, got.Got.Title, got.Got.Branch, got.Got.Cwd})
}

func TestAResponseCountsOnceWithItsCache(t *testing.T) {
	log := logOf(0, user("a"), assistant("m1", 2, says("thinking")), assistant("m1", 30, says("done")))
	got := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.jsonl", log+log))
	assert.Equal(t, []sourcetest.Spend{{In: 100, Out: 30}}, got.Spends())
	assert.Equal(t, "done", got.Turns[0].Response)
}

func TestTools(t *testing.T) {
	got := readRecords(t, user("a"),
		uses("1", "Edit", `{"file_path":"/src/kiln/a.go"}`), result("1", "ok", false),
		uses("2", "Write", `{"file_path":"/src/kiln/b.go"}`), result("2", "The user doesn't want to proceed with this tool use.", true),
		uses("3", "mcp__github__get_issue", `{"issue_number":7}`), result("3", "{}", false),
		uses("4", "Bash", `{"command":"go test"}`), user("typed meanwhile"), result("4", "Exit code 2\nFAIL", true))
	calls := got.Turns[0].ToolCalls
	assert.Equal(t, []string{"/src/kiln/a.go"}, calls[0].Evidence.Paths)
	assert.Equal(t, toolcall.Denied, calls[1].Outcome)
	assert.JSONEq(t, `{"issue_number":7}`, calls[2].Evidence.Arguments)
	assert.Equal(t, []any{toolcall.Failed, int32(2), "FAIL"}, []any{calls[3].Outcome, calls[3].GetExitCode(), calls[3].Evidence.Output})
}

func TestASubagentsWorkJoinsTheTurnAroundIt(t *testing.T) {
	home := t.TempDir()
	log := sourcetest.Write(t, home, ".claude/projects/p/s1.jsonl", logOf(0, user("a"), user("b"), uses("1", "Task", `{"subagent_type":"Explore"}`))+logOf(20, user("c")))
	subagent := sourcetest.Write(t, home, ".claude/projects/p/s1/subagents/workflows/w/agent-x.jsonl",
		logOf(5, user("look")+`,"isSidechain":true`, uses("2", "Read", `{"file_path":"/x"}`)+`,"isSidechain":true`))
	want := sources.Log{Path: log, Companions: []string{subagent}}
	found, err := Source{}.Find(sourcetest.Machine("linux", home, nil))
	require.NoError(t, err)
	assert.Equal(t, []sources.Log{want}, found)
	named, _ := Source{}.Recognize(subagent, []byte(logOf(0, user("look"))))
	assert.Equal(t, want, named)

	got := sourcetest.Read(t, Source{}, log)
	assert.Equal(t, []sourcetest.Spend{{}, {In: 200, Out: 2}, {}}, got.Spends())
	assert.Equal(t, []string{"Explore"}, got.Turns[1].Subagents)
	assert.True(t, got.Turns[1].ToolCalls[1].BySubagent)
	require.NoError(t, os.Remove(log))
	assert.Empty(t, sourcetest.Read(t, Source{}, subagent).Turns, "on its own it is no session")
}

func TestAForksCopiesAreInherited(t *testing.T) {
	dir, shared := t.TempDir(), logOf(0, user("a"), assistant("m1", 1, says("x")))
	parent := sourcetest.Write(t, dir, parentID+".jsonl", shared+logOf(30, user("the parent goes on")))
	fork := sourcetest.Write(t, dir, forkID+".jsonl", shared+logOf(10, user("b")))
	inherited := func(path string) (flags []bool) {
		for _, turn := range sourcetest.Read(t, Source{}, path).Turns {
			flags = append(flags, turn.Inherited)
		}
		return flags
	}
	assert.Equal(t, []bool{false, false}, inherited(parent))
	assert.Equal(t, []bool{true, false}, inherited(fork))
	assert.Equal(t, []bool{true, false}, inherited(sourcetest.Write(t, t.TempDir(), "a.jsonl", logOf(0, user("a")+`,"forkedFrom":{}`, user("b")))))
}

func FuzzRead(f *testing.F) {
	sourcetest.Fuzz(f, Source{}, "a.jsonl",
		logOf(0, user("<system-reminder>x</system-reminder> a"), uses("1", "Bash", `{"command":"git x"}`), result("1", "Exit code 1", true)),
		logOf(0, user("<command-name>/a</command-name>"), assistant("m", 1, says("x")), user("<bash-input>ls</bash-input>"), user("<bash-stdout>")))
}

func TestFollow(t *testing.T) {
	sourcetest.Follow(t, Source{}, "a.jsonl", logOf(0, user("a"), uses("1", "Bash", `{"command":"make"}`), user("b"), result("1", "Exit code 1", true))+
		"damage\n"+logOf(9, assistant("m", 1, says("x")), assistant("m", 9, says("y")), user("c"), user("d")))
}

func TestALogThatWentThroughJQ(t *testing.T) {
	lines := strings.Fields(logOf(0, user("a"), assistant("m", 5, says("x")), user("b")))
	var indented bytes.Buffer
	for _, line := range lines {
		require.NoError(t, json.Indent(&indented, []byte(line), "", "  "))
	}
	for _, log := range []string{indented.String(), "[" + strings.Join(lines, ",") + "]", "{\n" + strings.Join(lines, "\n")} {
		got := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.json", log))
		assert.Equal(t, []sourcetest.Spend{{In: 100, Out: 5}, {}}, got.Spends())
	}
}

func TestAnotherSessionsSummaryIsNoTitle(t *testing.T) {
	got := readRecords(t, `"type":"summary","summary":"Ours","leafUuid":"u1"`, user("a"), `"type":"summary","summary":"Theirs","leafUuid":"x"`)
	assert.Equal(t, "Ours", got.Got.Title)
}
