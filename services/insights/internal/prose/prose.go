// Package prose words the numbers, lists and commands in reports.
package prose

import (
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/chronicle/chronicle/internal/limits"
)

// Count returns "1 commit" or "1,200 commits".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// Shorten returns text on one line of at most n characters.
func Shorten(text string, n int) string {
	text = strings.Join(strings.Fields(text), " ")
	if limits.Cut(text, n) == text {
		return text
	}
	return strings.TrimSpace(limits.Cut(text, n-1)) + "…"
}

// Code returns a command or path in backticks, short enough to sit in a sentence.
func Code(text string) string {
	const longest = 60
	return "`" + Shorten(strings.ReplaceAll(text, "`", "'"), longest) + "`"
}
