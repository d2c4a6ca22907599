package render

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
)

// A Printer writes to a terminal, a pipe or a file.
type Printer struct {
	Out   io.Writer
	Color bool
	// Width is the terminal's, in columns, or zero if lines may be of any length.
	Width int
	// Now is the present, in the reader's time zone.
	Now time.Time
	// Dated writes times in full, for text that will be read on another day.
	Dated bool
}

// Printf writes a line. Its arguments must be safe already.
func (p Printer) Printf(format string, args ...any) { fmt.Fprintf(p.Out, format+"\n", args...) }

// A Style is a way to set text off.
type Style string

// The styles. They use the terminal's own palette, so that they suit its theme.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
	Marked Style = "1;33"
)

// Paint styles text, if the output takes styles.
func (p Printer) Paint(style Style, text string) string {
	if !p.Color || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// fit shortens a line to the width that is left after an indent.
func (p Printer) fit(line string, indent int) string {
	if p.Width == 0 {
		return line
	}
	return runewidth.Truncate(line, max(20, p.Width-indent), "…")
}

// Table writes rows in columns, the last of which is cut to fit. The first row is the heading.
// Cells are made safe here.
func (p Printer) Table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = Line(row[i])
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row[:len(row)-1] {
			line.WriteString(runewidth.FillRight(cell, widths[i]+2))
		}
		text := strings.TrimRight(line.String()+p.fit(row[len(row)-1], runewidth.StringWidth(line.String())), " ")
		if n == 0 {
			text = p.Paint(Dim, text)
		}
		p.Printf("%s", text)
	}
}

// When names a moment as briefly as the present allows.
func (p Printer) When(at time.Time) string {
	at = at.In(p.Now.Location())
	sameDay := func(day time.Time) bool { return at.Year() == day.Year() && at.YearDay() == day.YearDay() }
	switch {
	case p.Dated:
		return at.Format("2006-01-02 15:04 MST")
	case sameDay(p.Now):
		return at.Format("today 15:04")
	case sameDay(p.Now.AddDate(0, 0, -1)):
		return at.Format("yesterday 15:04")
	case at.Year() == p.Now.Year():
		return at.Format("Mon 2 Jan 15:04")
	}
	return at.Format("2 Jan 2006")
}

// Day names a day in full.
func (p Printer) Day(at time.Time) string {
	if at = at.In(p.Now.Location()); at.Year() != p.Now.Year() {
		return at.Format("Mon 2 January 2006")
	}
	return at.Format("Mon 2 January")
}
