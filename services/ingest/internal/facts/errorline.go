package facts

import (
	"regexp"
	"strings"

	"github.com/chronicle/chronicle/internal/session/limits"
)

var (
	colour = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	// signs are what the lines that explain a failure look like, the most telling first.
	signs = []*regexp.Regexp{
		regexp.MustCompile(`^(?:panic|fatal(?: error)?|error(?:\[\w+\])?|E {2,}\w+|[\w.]*(?:Error|Exception))(?: TS\d+)?: \S`),
		regexp.MustCompile(`^\S+\.\w+[:(]\d+[:,)].* \S`), // file:line: message
	}
	// words do the same for lines with no such shape, in lower case.
	words = [][]string{
		{"not found", "no such", "undefined", "cannot ", "can't ", "could not", "missing", "denied", "refused", "timed out", "rejected", "not recognized"},
		{"error", "exception"},
		{"fail"},
	}
)

// errorLine picks the line of a failure's output that a person would search for.
func errorLine(output string) string {
	if strings.Contains(output, "\x1b") {
		output = colour.ReplaceAllString(output, "")
	}
	var best string
	bestRank := len(signs) + len(words)
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		rank := rankOf(limits.Cut(line, limits.Line))
		// Of lines that say nothing in particular, the last sentence is the likeliest to be the message.
		if rank < bestRank || rank == len(signs)+len(words) && rank == bestRank && (best == "" || strings.Contains(line, " ")) {
			best, bestRank = line, rank
		}
	}
	return best
}

func rankOf(line string) int {
	lower := strings.ToLower(line)
	if strings.Contains(lower, "warning") {
		return len(signs) + len(words)
	}
	for i, sign := range signs {
		if strings.Contains(line, ": ") && sign.MatchString(line) {
			return i
		}
	}
	for i, group := range words {
		for _, word := range group {
			if strings.Contains(lower, word) {
				return len(signs) + i
			}
		}
	}
	return len(signs) + len(words)
}
