package codex

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
)

var epoch = time.Date(2026, 8, 1, 9, 0, 0, 0, time.UTC)

// idAt returns a version 7 UUID that was made some seconds after the epoch.
func idAt(seconds int) string {
	ms := fmt.Sprintf("%012x", epoch.Add(time.Duration(seconds)*time.Second).UnixMilli())
	return ms[:8] + "-" + ms[8:] + "-7000-8000-000000000000"
}

// logOf writes out records given as "TYPE PAYLOAD", a second apart from second `from` on.
func logOf(from int, records ...string) string {
	var log strings.Builder
	for i, r := range records {
		kind, payload, _ := strings.Cut(r, " ")
		fmt.Fprintf(&log, `{"timestamp":%q,"type":%q,"payload":%s}`+"\n", epoch.Add(time.Duration(from+i)*time.Second).Format(time.RFC3339), kind, payload)
	}
	return log.String()
}

func meta(id, more string) string {
	return fmt.Sprintf(`session_meta {"id":%q,"cwd":"/src/kiln","git":{"repository_url":"git@github.com:acme/kiln.git","branch":"main"}%s}`, id, more)
}

func started(second int) string {
	return fmt.Sprintf(`event_msg {"type":"task_started","turn_id":%q}`, idAt(second))
}

func typed(text string) string {
	return fmt.Sprintf(`event_msg {"type":"user_message","message":%q}`, text)
}

func item(text string) string {
	return fmt.Sprintf(`event_msg {"type":"item_completed","item":{"type":"UserMessage","content":[{"text":%q}]}}`, text)
}

func message(role, text string) string {
	return fmt.Sprintf(`response_item {"type":"message","role":%q,"content":[{"text":%q}]}`, role, text)
}

func total(in, out int) string {
	return fmt.Sprintf(`event_msg {"type":"token_count","info":{"total_token_usage":{"input_tokens":%d,"output_tokens":%d}}}`, in, out)
}

func call(id, name, arguments string) string {
	return fmt.Sprintf(`response_item {"type":"function_call","call_id":%q,"name":%q,"arguments":%q}`, id, name, arguments)
}

func returned(id, text string) string {
	return fmt.Sprintf(`response_item {"type":"function_call_output","call_id":%q,"output":%q}`, id, text)
}

func readRecords(t *testing.T, records ...string) *sourcetest.Sink {
	return sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.jsonl", logOf(0, append([]string{meta("s1", "")}, records...)...)))
}

func TestAPromptCountsOnceInEveryVersion(t *testing.T) {
	injected, reply := message("user", "<environment_context>x</environment_context>"), message("assistant", "ok")
	for name, records := range map[string][]string{
		"events":   {injected, message("user", "a"), typed("a"), reply, message("user", "b"), typed("b")},
		"items":    {injected, message("user", "a"), item("a"), reply, message("user", "b"), item("b")},
		"both":     {typed("a"), item("a"), reply, typed("# Context from my IDE setup:\nx\n## My request for Codex:\nb"), item("b")},
		"messages": {message("user", "# AGENTS.md instructions"), injected, message("user", "a"), reply, message("user", "b")},
	} {
		got := readRecords(t, records...)
		assert.Equal(t, []string{"a", "b"}, got.Prompts(), name)
		assert.Equal(t, "ok", got.Turns[0].Response, name)
		assert.Equal(t, []string{"s1", "acme/kiln", "main"}, []string{got.Got.Id, got.Turns[0].Repository, got.Turns[0].Branch}, name)
	}
}

func TestUsageIsWhatTheTotalGrewBy(t *testing.T) {
	got := readRecords(t, typed("a"), total(100, 10), total(100, 10), total(250, 15), typed("b"), total(250, 15), total(40, 2))
	assert.Equal(t, []sourcetest.Spend{{In: 250, Out: 15}, {In: 40, Out: 2}}, got.Spends())
}

func TestTools(t *testing.T) {
	calls := readRecords(t, typed("a"),
		call("1", "shell", `{"command":["bash","-lc","go vet"]}`), returned("1", `{"output":"bad","metadata":{"exit_code":1}}`),
		call("2", "exec_command", `{"cmd":"go test"}`), returned("2", "Process running with session ID 7\nOutput:\n"),
		call("3", "write_stdin", `{"session_id":7}`), returned("3", "Process exited with code 2\nOutput:\nFAIL"),
		call("4", "apply_patch", `{"input":"*** Add File: a.go"}`), returned("4", "apply_patch verification failed: no"),
		call("5", "shell_command", `{"command":"rm x"}`), returned("5", "exec command rejected by user"),
		`event_msg {"type":"patch_apply_end","call_id":"6","success":true,"changes":{"/src/kiln/b.go":{}}}`,
	).Turns[0].ToolCalls
	var got []string
	for _, c := range calls {
		got = append(got, fmt.Sprint(c.Command, c.GetEvidence().GetPaths(), c.GetExitCode(), strings.TrimPrefix(c.Outcome.String(), "TOOL_OUTCOME")))
	}
	assert.Equal(t, []string{"go vet[] 1_FAILED", "go test[] 2_FAILED", "[] 0_SUCCEEDED", "[a.go] 0_FAILED", "rm x[] 0_DENIED", "[/src/kiln/b.go] 0_SUCCEEDED"}, got)
}

func TestAForksCopiesAreInherited(t *testing.T) {
	log := logOf(100, meta(idAt(100), `,"forked_from_id":"p"`), meta("p", ""), started(1), typed("a"), total(100, 10), started(105), typed("b"), total(130, 11))
	got := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "a.jsonl", log))
	assert.Equal(t, idAt(100), got.Got.Id)
	assert.Equal(t, []bool{true, false}, []bool{got.Turns[0].Inherited, got.Turns[1].Inherited})
	assert.Equal(t, sourcetest.Spend{In: 30, Out: 1}, got.Spends()[1])
}

func TestSubagentsJoinTheirSession(t *testing.T) {
	home := t.TempDir()
	write := func(day string, second int, parent string, records ...string) string {
		if parent != "" {
			parent = fmt.Sprintf(`,"source":{"subagent":{"thread_spawn":{"parent_thread_id":%q}}}`, parent)
		}
		path := sourcetest.Write(t, home, ".codex/sessions/2026/08/"+day+"/rollout-t-"+idAt(second)+".jsonl",
			logOf(second, append([]string{meta(idAt(second), parent)}, records...)...))
		written := epoch.Add(time.Duration(second) * time.Minute)
		require.NoError(t, os.Chtimes(path, written, written))
		return path
	}
	root := write("01", 0, "", started(1), typed("a"), total(100, 10), started(4), typed("b"))
	write("01", 10, idAt(0), started(1), typed("a"), total(100, 10), started(14), typed("look"), total(120, 11))
	grandchild := write("02", 20, idAt(10), started(21), total(5, 5))

	found, err := Source{}.Find(sourcetest.Machine("linux", home, nil))
	require.NoError(t, err)
	assert.Len(t, found, 3)
	for _, path := range []string{root, grandchild} {
		got := sourcetest.Read(t, Source{}, path)
		assert.Equal(t, idAt(0), got.Got.Id)
		assert.Equal(t, []sourcetest.Spend{{In: 100, Out: 10}, {In: 25, Out: 6}}, got.Spends())
	}
	require.NoError(t, os.Remove(root))
	assert.Empty(t, sourcetest.Read(t, Source{}, grandchild).Turns)
}

func FuzzRead(f *testing.F) {
	sourcetest.Fuzz(f, Source{}, "a.jsonl",
		logOf(0, meta("s", ""), typed("a"), total(5, 1), call("1", "exec_command", `{"cmd":"x"}`), returned("1", "Exit code: 1\nOutput:\nx")),
		logOf(0, message("user", "a"), call("1", "shell", `{"command":["apply_patch","*** Add File: a"]}`), item("b"), `compacted {"message":"x"}`))
}

func TestFollow(t *testing.T) {
	sourcetest.Follow(t, Source{}, "a.jsonl", logOf(0, meta("s", ""), message("user", "a"), typed("a"), total(5, 1),
		call("1", "exec_command", `{"cmd":"x"}`), returned("1", "Exit code: 1\nOutput:\nx"), typed("b"), total(9, 2), typed("c")))
}
