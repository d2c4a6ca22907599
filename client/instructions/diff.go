package instructions

import (
	"fmt"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

// addition returns the lines that improvements add, under a heading unless the file already ends in that section.
func (in *Instructions) addition(improvements []*chroniclev1.Improvement) []string {
	if len(improvements) == 0 {
		return nil
	}
	var lines []string
	if _, section, found := strings.Cut(in.text, heading); !found || strings.Contains(section, "\n#") {
		if old := in.lines(); len(old) > 0 && old[len(old)-1] != "" {
			lines = append(lines, "")
		}
		lines = append(lines, heading, "")
	}
	for _, improvement := range improvements {
		lines = append(lines, "- "+render.Line(improvement.GetLine()))
	}
	return lines
}

func (in *Instructions) lines() []string {
	var lines []string
	for line := range strings.Lines(in.text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// Diff returns what Add would do, as the lines of a unified diff.
func (in *Instructions) Diff(improvements []*chroniclev1.Improvement) []string {
	const contextLines = 3
	old, added := in.lines(), in.addition(improvements)
	shown := old[max(0, len(old)-contextLines):]
	from, start := "a/"+in.Path, len(old)-len(shown)+1
	if !in.exists {
		from = "/dev/null"
	}
	diff := []string{"--- " + from, "+++ b/" + in.Path, fmt.Sprintf("@@ -%d,%d +%d,%d @@", min(start, len(old)), len(shown), start, len(shown)+len(added))}
	for _, line := range shown {
		diff = append(diff, " "+line)
	}
	for _, line := range added {
		diff = append(diff, "+"+line)
	}
	return diff
}
