// Package render writes responses for people: on a terminal, as Markdown and for Slack. Whatever
// came from a log goes through Text or Line on its way, and so stays text.
package render

import (
	"fmt"
	"strings"
	"unicode"
)

// Text makes text safe for a terminal. It keeps line breaks and tabs, and replaces every other
// character that controls a terminal or reorders what is on it.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case Controls(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Controls reports whether a terminal would act on a character, and not show it.
func Controls(r rune) bool {
	return unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// Line is like Text, but gives one line with single spaces.
func Line(text string) string { return Text(strings.Join(strings.Fields(text), " ")) }

// Count returns "1 session" or "1,200 sessions".
func Count[N ~int | ~int32 | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number returns an integer with its thousands apart.
func Number[N ~int | ~int32 | ~int64](n N) string {
	if n > -1000 && n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), max(n%1000, -(n%1000)))
}

// Join puts a dot between the parts that are not empty.
func Join(parts ...string) string { return join(" · ", parts...) }

func join(between string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, between)
}

// Some names the first few of a list: "a, b and 3 more".
func Some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
