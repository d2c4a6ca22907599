package extract

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

func TestTextKeepsTheLookAheadAndTheLength(t *testing.T) {
	text, length := Text(rawjson.String(strings.Repeat(`\u8a9e`, 100_000)), 10)
	assert.Equal(t, limits.CutWithLookAhead(strings.Repeat("語", 100_000), 10), text)
	assert.Equal(t, 100_000, length)
}

func TestEndsSplitsNoToken(t *testing.T) {
	for _, separator := range []string{`\n`, " "} {
		ends := Ends(rawjson.String("first" + separator + strings.Repeat("abcdefg"+separator, 5000) + "last"))
		assert.Less(t, len(ends), 3200)
		assert.Regexp(t, `^first(\sabcdefg)+\n…\n(abcdefg\s)+last$`, ends)
	}
	assert.Equal(t, "\n…", Ends(rawjson.String(strings.Repeat("x", 9000))))
}

func TestReferences(t *testing.T) {
	output := `ok\n[main 4be91c7] Fix\n[INFO] built\nhttps://h/a/b/pull/4\nhttps://h/a/-/merge_requests/5`
	assert.Equal(t, "[main 4be91c7] Fix\nhttps://h/a/b/pull/4\nhttps://h/a/-/merge_requests/5", References(rawjson.String(output)))
}

func TestCommandOutput(t *testing.T) {
	for command, kept := range map[string]bool{
		"cd x && git push": true, "/usr/bin/gh pr create": true, "go test ./... 2>&1 | tail -5": true, "a || b | c": true,
		"cat .gitignore": false, "go test || true": false,
	} {
		assert.Equal(t, kept, CommandOutput(command, false, []byte("FAIL")) == "FAIL", command)
		assert.Equal(t, "FAIL", CommandOutput(command, true, []byte("FAIL")), command)
	}
}

func TestScalarArguments(t *testing.T) {
	arguments := `{"owner":"a","pullNumber":482,"draft":true,"labels":["x"],"content":"file","body":"` + strings.Repeat("x", 600) + `"}`
	assert.JSONEq(t, `{"owner":"a","pullNumber":482,"draft":true}`, ScalarArguments(rawjson.Value(arguments)))
}

func TestImplausibleFiguresAreUnknown(t *testing.T) {
	for _, v := range []string{"", "-1", "1e30", "1e999", `"[REDACTED]"`, "null"} {
		assert.Nil(t, Tokens(rawjson.Value(v)), v)
		assert.Zero(t, Time(rawjson.Value(v)), v)
	}
}

func TestTime(t *testing.T) {
	want := time.Date(2026, 6, 8, 2, 35, 29, 0, time.UTC)
	for _, text := range []string{
		`"2026-06-08T02:35:29.000Z"`, `"2026-06-08 02:35:29"`, `"2026-06-08 04:35:29+02:00"`, `"2026-06-08T04:35:29+0200"`,
		`"2026-06-08t02:35:29z"`, `1780886129`, `"1780886129"`, `1780886129000`,
	} {
		assert.Equal(t, want, Time(rawjson.Value(text)), text)
	}
	for _, text := range []string{``, `null`, `"06/08/2026 02:35"`, `0`, `"NaN"`, `1e30`, `"1970-01-01T00:00:00Z"`} {
		assert.Zero(t, Time(rawjson.Value(text)), text)
	}
}

func TestANumberInQuotesIsANumber(t *testing.T) {
	assert.Equal(t, new(int64(12)), Tokens(rawjson.Value(`"12"`)))
	assert.Equal(t, new(int32(-1)), ExitCode(rawjson.Value(`"-1"`)))
}
