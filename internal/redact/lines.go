package redact

import (
	"iter"
	"strings"
)

// A line is one line of a text, without its line break.
type line struct {
	text  string
	start int
}

// maxLine is how far from a match the ends of its line are looked for.
const maxLine = 512

// lineAround returns the line that has text[at] in it, unless that is too long.
func lineAround(text string, at int) (l line, ok bool) {
	before := lineBefore(text, at, maxLine)
	after, _, _ := strings.Cut(text[at:min(at+maxLine, len(text))], "\n")
	l = line{strings.TrimSuffix(text[at-len(before):at+len(after)], "\r"), at - len(before)}
	return l, len(before) < maxLine && len(after) < maxLine
}

// linesAfter yields the lines that follow l.
func linesAfter(text string, l line) iter.Seq[line] {
	return func(yield func(line) bool) {
		_, rest, _ := strings.Cut(text[l.start+len(l.text):], "\n")
		start := len(text) - len(rest)
		for next := range strings.Lines(rest) {
			if !yield(line{strings.TrimRight(next, "\r\n"), start}) {
				return
			}
			start += len(next)
		}
	}
}

// linesBefore yields the lines that lead up to l, nearest first.
func linesBefore(text string, l line) iter.Seq[line] {
	return func(yield func(line) bool) {
		for end := l.start - 1; end >= 0; {
			start := strings.LastIndexByte(text[:end], '\n') + 1
			if !yield(line{strings.TrimSuffix(text[start:end], "\r"), start}) {
				return
			}
			end = start - 1
		}
	}
}

// indent counts what comes before a line's content: space, the dash of a list item, and the marks of a diff or a quotation.
func (l line) indent() int {
	n := leading(l.text, func(c byte) bool { return among(c, "+->") })
	if n > 1 {
		n = 0
	}
	for {
		n += leading(l.text[n:], func(c byte) bool { return c == ' ' || c == '\t' })
		if !strings.HasPrefix(l.text[n:], "- ") {
			return n
		}
		n++
	}
}

// content returns the line without its indent, quotes and trailing comment.
func (l line) content() value { return scalar(l.text[l.indent():], l.start+l.indent()) }

// entry splits a line of YAML into its key, if it has one, and its value.
func (l line) entry() (key string, v value) {
	rest := l.text[l.indent():]
	key, after, ok := strings.Cut(rest, ":")
	if key = strings.Trim(key, `"'`); !ok || after != "" && after[0] != ' ' || !only(key, isName) {
		return "", l.content()
	}
	after = strings.TrimLeft(after, " ")
	return key, scalar(after, l.start+len(l.text)-len(after))
}

func scalar(text string, start int) value {
	if v := (value{text: text, start: start}).unquoted(); v.quoted {
		return v
	}
	text, _, _ = strings.Cut(text, " #")
	v := value{text: strings.TrimRight(text, " \t"), start: start}
	if inside := v.unquoted(); inside.quoted {
		return inside
	}
	return v
}

// linesUnder yields the lines that are indented further than l, up to the first that is not. It skips blank ones.
func linesUnder(text string, l line) iter.Seq[line] {
	return func(yield func(line) bool) {
		outer := l.indent()
		for next := range linesAfter(text, l) {
			if indent := next.indent(); indent < len(next.text) && (indent <= outer || !yield(next)) {
				return
			}
		}
	}
}
