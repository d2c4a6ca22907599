package render

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	barWidth = 24
	// patience is how long a step runs before it gets a bar, so that quick ones do not flicker.
	patience    = 300 * time.Millisecond
	redrawEvery = 80 * time.Millisecond
)

// A Progress draws a bar on a terminal, and wipes it at the end of each step.
type Progress struct {
	Out io.Writer

	next  time.Time
	drawn bool
}

// Show reports how far a step has come.
func (p *Progress) Show(step string, done, total int) {
	switch now := time.Now(); {
	case done >= total:
		p.Clear()
	case p.next.IsZero():
		p.next = now.Add(patience)
	case now.After(p.next):
		filled := barWidth * done / total
		fmt.Fprintf(p.Out, "\r%s %s%s %s of %s", step, strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), Number(done), Number(total))
		p.next, p.drawn = now.Add(redrawEvery), true
	}
}

// Clear wipes the bar.
func (p *Progress) Clear() {
	if p.drawn {
		fmt.Fprint(p.Out, "\r\x1b[K")
	}
	p.next, p.drawn = time.Time{}, false
}
