package vscodechat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
	"github.com/chronicle/chronicle/client/sources/logfile"
)

const empty = `{"kind":0,"v":{"sessionId":"s1","creationDate":1780000000000,"requests":[]}}`

func ask(prompt string) string {
	return `{"kind":2,"k":["requests"],"v":[{"message":{"text":"` + prompt + `"}}]}`
}

func say(request int, text string) string {
	return fmt.Sprintf(`{"kind":2,"k":["requests",%d,"response"],"v":[{"value":%q}]}`, request, text)
}

func replay(t *testing.T, lines ...string) (transcript string, damaged []int) {
	got := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "s1.jsonl", strings.Join(lines, "\n")))
	for _, turn := range got.Turns {
		transcript += turn.Prompt + "=" + turn.Response + ";"
	}
	return transcript, got.DamagedLines
}

func TestReplay(t *testing.T) {
	for name, test := range map[string]struct {
		lines   []string
		want    string
		damaged []int
	}{
		"push":                {[]string{say(0, "y")}, "a=xy;", nil},
		"cut to zero":         {[]string{`{"kind":2,"k":["requests",0,"response"],"i":0,"v":[{"value":"y"}]}`}, "a=y;", nil},
		"cut requests":        {[]string{ask("b"), `{"kind":2,"k":["requests"],"i":1}`, ask("c")}, "a=x;c=;", nil},
		"set deep":            {[]string{`{"v":"y","k":["requests",0,"response",0,"value"],"kind":1}`}, "a=y;", nil},
		"set without a value": {[]string{`{"kind":1,"k":["requests",0,"response"]}`}, "a=;", nil},
		"unset":               {[]string{`{"kind":3,"k":["requests",0,"response"]}`}, "a=;", nil},
		"empty path":          {[]string{`{"kind":1,"k":[],"v":1}`}, "a=x;", nil},
		"later snapshot":      {[]string{empty, ask("b")}, "b=;", nil},
		"drafts":              {[]string{`{"kind":1,"k":["inputState","inputText"],"v":"d"}`, `{"kind":2,"k":["pendingRequests"],"v":[{"message":"q"}]}`}, "a=x;", nil},
		"half-written line":   {[]string{`{"kind":2,"k":["req`}, "a=x;", nil},
		"lost request":        {[]string{ask("b")[:30], ask("c"), say(2, "z"), say(1, "y")}, "a=x;c=z;", []int{4}},
		"huge cut":            {[]string{`{"kind":2,"k":["requests",0,"response"],"i":2000000000}`}, "a=x;", nil},
		"hostile paths": {[]string{
			say(2e9, "y"), say(-1, "y"), `{"kind":1,"k":["requests",0,"response",99999,"value"],"v":1}`,
			`{"kind":2,"k":["requests",0,"message","text"],"v":[1]}`, `{"kind":2,"k":["requests"],"i":-1}`,
			`{"kind":1,"k":["requests",0` + strings.Repeat(`,"a"`, 9999) + `],"v":1}`, `{"kind":0,"v":7}`,
		}, "a=x;", []int{4, 5, 6, 7, 8, 9, 10}},
	} {
		t.Run(name, func(t *testing.T) {
			got, damaged := replay(t, append([]string{empty, ask("a"), say(0, "x")}, test.lines...)...)
			assert.Equal(t, test.want, got)
			assert.ElementsMatch(t, test.damaged, damaged)
		})
	}
}

func TestALostFirstLineShiftsNothing(t *testing.T) {
	got, _ := replay(t, "junk", ask("b"), say(1, "y"))
	assert.Equal(t, "b=y;", got)
}

func TestASnapshotMayBeLongerThanALine(t *testing.T) {
	request := `{"message":"a","result":"` + strings.Repeat("x", logfile.MaxLine/16) + `"},`
	got, damaged := replay(t, `{"kind":0,"v":{"requests":[`+strings.Repeat(request, 16)+`{"message":"b"}]}}`, say(16, "y"))
	assert.Equal(t, strings.Repeat("a=;", 16)+"b=y;", got)
	assert.Empty(t, damaged)
}

func TestReplayAgreesWithAModel(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		lines, model := []string{empty}, []string{}
		for step, action := range rapid.SliceOf(rapid.IntRange(0, 3)).Draw(t, "actions") {
			text := fmt.Sprint(step)
			if action < 2 || len(model) == 0 {
				lines, model = append(lines, ask(text)), append(model, text+"=")
				continue
			}
			i := rapid.IntRange(0, len(model)-1).Draw(t, "request")
			if action == 2 {
				lines, model[i] = append(lines, say(i, text)), model[i]+text
			} else {
				lines, model = append(lines, fmt.Sprintf(`{"kind":2,"k":["requests"],"i":%d}`, i)), model[:i]
			}
		}
		got, _ := replay(outer, lines...)
		require.Equal(t, strings.Join(append(model, ""), ";"), got)
	})
}

func FuzzRead(f *testing.F) {
	f.Add(strings.Join([]string{empty, ask("a"), say(0, "x"), `{"kind":1,"k":["requests",0,"response",0,"value"],"v":"y"}`}, "\n"))
	f.Add(`{"requests":[{"message":"a","copilotCredits":1,"modelTotals":[{"inputTokens":1}],"response":[` + invocation("copilot_applyPatch", "") + "," + editOf("/a") + `]}]}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, log string) {
		sink := &sourcetest.Sink{}
		if err := (Source{}).Read(t.Context(), sources.Log{Path: sourcetest.Write(t, dir, "a.json", log)}, sourcetest.Keep, sink); err != nil {
			require.ErrorIs(t, err, sources.ErrNotALog)
		}
		sink.Check(t)
	})
}
