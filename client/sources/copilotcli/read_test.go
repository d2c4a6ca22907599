package copilotcli

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestOnlyAPersonMakesATurn(t *testing.T) {
	got := readEvents(t,
		`user.message {"content":"steps","source":"skill-deploy"}`,
		`subagent.selected {"agentName":"potter"}`,
		`session.mode_changed {"newMode":"plan"}`,
		`user.message {"content":"fire it\n\n<current_datetime>x</current_datetime>\n<reminder>y</reminder>","attachments":[{"type":"file","path":"/a"}]}`,
		`skill.invoked {"name":"deploy"}`,
		`subagent.started {"agentName":"explore"}`,
		`user.message {"content":"look","source":"agent-1"}`,
		`user.message {"content":"look"},"agentId":"a1"`,
		`user.message {"content":"go on","isAutopilotContinuation":true}`,
		prompt(" "),
		`assistant.message {"content":"Fired."}`,
		`assistant.message {"content":""}`,
		`assistant.message {"content":"found","parentToolCallId":"c"}`,
		`model.novel [1]`)
	require.Equal(t, []string{"fire it"}, got.Prompts())
	turn := got.Turns[0]
	assert.EqualValues(t, 7, turn.PromptLength)
	assert.Equal(t, []string{"Fired.", "plan", "/a", "potter"}, []string{turn.Response, turn.Mode, turn.Attachments[0].Name, got.Got.CustomAgent})
	assert.Equal(t, []string{"deploy"}, turn.Skills)
	assert.Equal(t, []string{"explore"}, turn.Subagents)
	assert.Empty(t, got.DamagedLines)
	assert.Nil(t, readEvents(t, reply(1)).Got, "nothing was typed")
}

func TestOutcome(t *testing.T) {
	const failure = `session.error {"message":"quota"}`
	for events, want := range map[string]chroniclev1.TurnOutcome{
		`abort {}`:                                    chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED,
		failure:                                       chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED,
		failure + "\n" + reply(1):                     chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED,
		"session.resume {}\n" + failure:               chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED,
		`session.task_complete {"summary":"s"}`:       chroniclev1.TurnOutcome_TURN_OUTCOME_TASK_COMPLETED,
		`session.task_complete {"outcome":"blocked"}`: chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED,
	} {
		assert.Equal(t, want, readEvents(t, prompt("a"), events).Turns[0].Outcome, events)
	}
}

func TestATurnIsWhereItsWorkEndedUp(t *testing.T) {
	on := func(branch string) string {
		return `session.context_changed {"cwd":"/src/kiln","gitRoot":"/src/kiln","branch":"` + branch + `"}`
	}
	got := readEvents(t, prompt("a"), on("fix"), reply(1), on("next"), `session.resume {}`,
		prompt("b"), `session.context_changed {"cwd":"/src/kiln/x","pendingGitContext":true}`, reply(1))
	assert.Equal(t, []string{"fix", "next", "next"}, []string{got.Turns[0].Branch, got.Turns[1].Branch, got.Got.Branch})
	assert.Equal(t, []string{"acme/kiln", "github.com", "/src/kiln/x"}, []string{got.Got.Repository, got.Got.RepositoryHost, got.Got.Cwd})
	assert.Equal(t, epoch.Add(3*time.Second), got.Turns[0].EndTime.AsTime(), "a resume does not stretch a turn")
}

func TestCompanionsFillWhatTheLogLacks(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "from-folder")
	sourcetest.Write(t, dir, "workspace.yaml", "cwd: 'D:\\kiln'\nrepository: acme/kiln\nsummary: old\nname: |-\n  Fire\n  it\n")
	sourcetest.Write(t, dir, "checkpoints/index.md", "# Checkpoints")
	for _, name := range []string{"001-a", "002-second-try", "003-c"} {
		sourcetest.Write(t, dir, "checkpoints/"+name+".md", "<overview>from file</overview>")
	}
	got := readFile(t, sourcetest.Write(t, dir, "events.jsonl", logOf(prompt("a"),
		`session.compaction_complete {"success":false}`,
		`session.compaction_complete {"summaryContent":"<overview>\nUse <T>\n</overview><next_steps>x</next_steps><checkpoint_title>One</checkpoint_title>"}`,
		`session.compaction_complete {"checkpointNumber":2}`, `session.truncation {}`, prompt("b"))))

	assert.Equal(t, []string{"from-folder", "Fire\nit", `D:\kiln`, "acme/kiln"}, []string{got.Got.Id, got.Got.Title, got.Got.Cwd, got.Turns[0].Repository})
	assert.Len(t, got.Turns[0].Compactions, 3)
	first, second := got.Turns[0].Checkpoints[0], got.Turns[0].Checkpoints[1]
	assert.Equal(t, []string{"One", "Overview\nUse <T>\n\nNext steps\nx", "second try", "Overview\nfrom file"},
		[]string{first.Title, first.Summary, second.Title, second.Summary})
	require.Len(t, got.Turns[1].Checkpoints, 1)
	assert.EqualValues(t, 3, got.Turns[1].Checkpoints[0].Number)
}

func TestDamagedFlatLog(t *testing.T) {
	whole := logOf(prompt("b"))
	got := readFile(t, sourcetest.Write(t, t.TempDir(), "flat.jsonl",
		`{"type":"user.message","data":{"content":"a`+"\xff\"}}\n"+`{"type":"system.message","data":{"content":"You a`+whole+whole))
	assert.Equal(t, []string{"a\ufffd", "b"}, got.Prompts())
	assert.Equal(t, "flat", got.Got.Id)
	assert.Equal(t, epoch, got.Turns[0].Time.AsTime())
	assert.Equal(t, []int{2}, got.DamagedLines)
}

func TestReadStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	log := sources.Log{Path: sourcetest.Write(t, t.TempDir(), "a.jsonl", logOf(start))}
	assert.ErrorIs(t, Source{}.Read(ctx, log, sourcetest.Keep, &sourcetest.Sink{}), context.Canceled)
}

func TestFind(t *testing.T) {
	home := t.TempDir()
	folder := sourcetest.Write(t, home, ".copilot/session-state/a/events.jsonl", "")
	flat := sourcetest.Write(t, home, ".copilot/session-state/b.jsonl", "")
	moved := sourcetest.Write(t, home, "moved/session-state/c.jsonl", "")
	sourcetest.Write(t, home, ".copilot/session-state/.DS_Store", "")
	for _, goos := range []string{"linux", "darwin", "windows"} {
		logs, err := Source{}.Find(sourcetest.Machine(goos, home, nil))
		require.NoError(t, err)
		assert.Equal(t, []sources.Log{{Path: folder, Companions: []string{filepath.Join(filepath.Dir(folder), "workspace.yaml")}}, {Path: flat}}, logs)
	}
	logs, err := Source{}.Find(sourcetest.Machine("linux", home, map[string]string{"COPILOT_HOME": filepath.Join(home, "moved")}))
	require.NoError(t, err)
	assert.Equal(t, []sources.Log{{Path: moved}}, logs)
}

func TestRecognize(t *testing.T) {
	for _, test := range []struct {
		path, head string
		want       bool
	}{
		{"any.txt", logOf(start), true},
		{"x/events.jsonl", logOf(prompt("a")), true},
		{"stdout.jsonl", logOf(prompt("a")), false},
		{"transcript.jsonl", logOf(`session.start {"vscodeVersion":"1.120"}`), false},
		{"x/events.jsonl", `{"type":"user","message":{}}`, false},
	} {
		_, ok := Source{}.Recognize(test.path, []byte(test.head))
		assert.Equal(t, test.want, ok, test.head)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(logOf(start, prompt("a"), reply(5), checkpoint(9, 1), shutdown(90, 5), resume, shutdown(99, 7)))
	f.Add(logOf(prompt("a"), usageRecord("s1", 1, ""), tool("bash", `{"command":"git x"}`, output("<exited with exit code 1>")), shutdown(1, 1)))
	f.Add(logOf(prompt("a"), compaction, tool("apply_patch", `"*** Add File: a"`, output("")), prompt("b")))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, log string) {
		sink := &sourcetest.Sink{}
		if err := read(t.Context(), &folder{}, sourcetest.Write(t, dir, "a.jsonl", log), sourcetest.Keep, sink, int64(len(log)&^1)); err != nil {
			require.ErrorIs(t, err, sources.ErrNotALog)
		}
		sink.Check(t)
	})
}

func BenchmarkRead(b *testing.B) {
	events := []string{start}
	code := strings.Repeat("\tglaze := kiln.Fire(\"stoneware\")\n", 150)
	for i := range 100 {
		events = append(events, prompt("fire it"), usageRecord("s1", i, ""), tool("view", `{"path":"/a.go"}`, output(code)), reply(9))
	}
	log := logOf(events...)
	path := sourcetest.Write(b, b.TempDir(), "events.jsonl", log)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		require.NoError(b, Source{}.Read(b.Context(), sources.Log{Path: path}, sourcetest.Keep, &sourcetest.Sink{}))
	}
}
