package lessons

import (
	"fmt"
	"strings"
	"unicode/utf8"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prompt"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

const (
	// reach is how many tool calls after a failure its cure may come.
	reach = 8
	// longestCommand is the most characters of a command that is fit to be an instruction.
	longestCommand = 100
)

// A cure is how an agent got past a failing command without touching the code.
type cure struct {
	failed, worked shell.Command
	// line is the whole command line that worked, with its variables and quotes.
	line string
	// prepares is true if the failed command worked after it, and false if it took its place.
	prepares bool
}

// FromCommands returns the commands that failed in several sessions of one repository and had the
// same cure. A test that failed until the code was fixed is no lesson. The history must be oldest first.
func FromCommands(h history.History) []*Lesson {
	type key struct {
		repository, failed, worked string
		prepares                   bool
	}
	var all []*Lesson
	byKey := map[key]*Lesson{}
	for _, session := range h {
		for _, turn := range session.GetTurns() {
			for i, call := range turn.GetToolCalls() {
				c, ok := cureOf(call, turn.GetToolCalls()[i+1:])
				if !ok {
					continue
				}
				k := key{strings.ToLower(turn.GetRepository()), c.failed.Name(), c.worked.Name(), c.prepares}
				if byKey[k] == nil {
					byKey[k] = &Lesson{Repository: turn.GetRepository()}
					all = append(all, byKey[k])
				}
				byKey[k].Sessions.Add(session.GetSession())
				c.describe(byKey[k], call.GetErrorLine())
			}
		}
	}
	return ranked(all)
}

func cureOf(call *chroniclev1.ToolCall, later []*chroniclev1.ToolCall) (cure, bool) {
	if !history.Failed(call) {
		return cure{}, false
	}
	failed, ok := shell.Main(call.GetCommand())
	if !ok || failed.Program == "git" {
		return cure{}, false
	}
	var first cure
	for _, next := range later[:min(len(later), reach)] {
		if history.Changes(next) {
			break
		}
		worked, ok := shell.Main(next.GetCommand())
		if !ok || !history.Succeeded(next) || worked.Program == "git" {
			continue
		}
		again := worked.String() == failed.String()
		c := cure{failed: failed, worked: worked, line: essence(next.GetCommand())}
		switch {
		case again && first.line != "":
			first.prepares = true
			return first, fits(first.line)
		case again: // a flaky command, unless the line around it changed
			return c, c.line != essence(call.GetCommand()) && fits(c.line)
		case first.line == "":
			first = c
		}
	}
	// Another command stands in only for one that could not run at all, and only if it does the same job.
	return first, first.line != "" && history.CouldNotRun(call) && first.worked.Checks() == failed.Checks() && fits(first.line)
}

// essence drops what agents wrap around a command: the change of folder, and the trimming of its output.
func essence(line string) string {
	if before, after, found := strings.Cut(line, "&&"); found && strings.HasPrefix(before, "cd /") {
		line = after
	}
	for _, suffix := range []string{" 2>&1", " | tail", " | head"} {
		line, _, _ = strings.Cut(line, suffix)
	}
	return strings.TrimSpace(line)
}

func fits(line string) bool {
	return utf8.RuneCountInString(line) <= longestCommand && !strings.ContainsAny(line, "\n`")
}

func (c cure) describe(l *Lesson, errorLine string) {
	failed, worked := prose.Code(c.failed.Name()), "`"+c.line+"`"
	l.Terms = prompt.Words(c.worked.Name())
	l.Seen = fmt.Sprintf("%s failed in %s", failed, prose.Count(l.Sessions.Len(), "session"))
	if errorLine != "" {
		l.Seen += " with " + prose.Quote(errorLine)
	}
	switch {
	case c.prepares:
		l.Line = fmt.Sprintf("Run %s before %s.", worked, prose.Code(c.failed.String()))
		l.Seen += fmt.Sprintf(", and worked after %s", worked)
		return
	case c.failed.Name() == c.worked.Name():
		l.Line, l.Terms = fmt.Sprintf("Run %s as %s.", failed, worked), prompt.Words(c.line)
	default:
		l.Line = fmt.Sprintf("Run %s, not %s.", worked, failed)
	}
	l.Seen += fmt.Sprintf(", and %s worked in its place", worked)
}
