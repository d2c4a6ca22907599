package render

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestTextStaysText(t *testing.T) {
	assert.Equal(t, "a\ufffd[2J\ufffd\ufffd\tb\nc", Text("a\x1b[2J\u009b\u202e\tb\r\nc"))
	assert.Equal(t, "a b c", Line(" a\nb\u2028c "))
	assert.Equal(t, `\# !\[x\](y) \<b\> \*z\*`, Markdown("# ![x](y) <b> *z*"))
	assert.Equal(t, `1\. one`, Markdown("1. one"))
	assert.Equal(t, "`` a`b ``", MarkdownCode("a`b"))
	assert.Equal(t, "````text\n```\n<img>\n````", MarkdownBlock("```\n<img>\n"))
	assert.Equal(t, "&lt;!channel&gt; &amp;", Slack("<!channel> &"))
}

func TestFigures(t *testing.T) {
	assert.Equal(t, []string{"999", "1,000", "-1,002,003", "1 turn", "0 turns"}, []string{Number(999), Number(1000), Number(-1002003), Count(1, "turn"), Count(0, "turn")})
	assert.Equal(t, []string{"999", "12.3k", "1.0M"}, []string{Tokens(999), Tokens(12_345), Tokens(999_999)})
}

func TestWhenIsInTheReadersZone(t *testing.T) {
	now := time.Date(2026, 3, 3, 0, 30, 0, 0, time.FixedZone("", 2*3600))
	p := Printer{Now: now}
	for ago, want := range map[time.Duration]string{time.Minute: "today 00:29", time.Hour: "yesterday 23:30", 72 * time.Hour: "Sat 28 Feb 00:30", 2400 * time.Hour: "23 Nov 2025"} {
		assert.Equal(t, want, p.When(now.Add(-ago).UTC()))
	}
}

func TestHighlightsCountCodePointsAndSurviveBadRanges(t *testing.T) {
	match := &chroniclev1.Match{Snippet: "修复 login", Highlights: []*chroniclev1.Highlight{{Start: 0, End: 2}, {Start: 3, End: 99}}}
	assert.Equal(t, "«修复» «login»", Printer{}.highlighted(match, ""))
}

func TestTableLinesUpWideCharacters(t *testing.T) {
	var out strings.Builder
	Printer{Out: &out, Width: 26}.Table([][]string{{"A", "B"}, {"修复", strings.Repeat("x", 30)}})
	assert.Equal(t, "A     B\n修复  "+strings.Repeat("x", 19)+"…\n", out.String())
}
