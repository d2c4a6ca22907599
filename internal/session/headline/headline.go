// Package headline finds the line that names a piece of work, in a prompt, a plan, its commits or its branch.
package headline

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/chronicle/chronicle/internal/session/limits"
)

const (
	// longest is the most characters in a headline.
	longest = 100
	// shortestSentence is the fewest characters of a first sentence that can stand alone.
	shortestSentence = 25
)

var (
	// notRequest matches a line that sets the scene or was pasted: a role to play, a template's marker, data, a
	// shell's prompt, or a hook's message.
	notRequest = regexp.MustCompile(`(?i)^(?:you(?: are|'re) (?:an?|the|my|now)\b|act as |\[\[|\{|\["|</?[\w-]+[^<>]*>$|[➜$] |operation stopped by hook|\[request interrupted)`)
	// introducesPlan matches the line that agents and people put before a plan.
	introducesPlan = regexp.MustCompile(`(?i)^(?:please )?(?:implement|execute|follow|carry out|here is|here's) (?:the|this|my) (?:\w+ )?plan\b`)
	planLabel      = regexp.MustCompile(`(?i)^(?:implementation )?plan(?::| [-–—]) +|(?::| [-–—])? +(?:implementation )?plan$`)
)

// Of returns the first line of a prompt that says something, as a short line of its own. For a plan that is its heading.
func Of(prompt string) string {
	if heading := OfPlan(prompt); heading != "" {
		return heading
	}
	var first string
	fenced := false
	for line := range strings.Lines(prompt) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
			continue
		}
		if line = plain(line); !fenced && Substantial(line) && !notRequest.MatchString(line) {
			return shorten(line)
		}
		if first == "" {
			first = line
		}
	}
	return shorten(first)
}

// Request returns the headline of a prompt if that names work, and otherwise "". The rest of a prompt that
// starts with a role or a paste says more of that, and not what was asked.
func Request(prompt string) string {
	if line := Of(prompt); Names(line) && !notRequest.MatchString(strings.TrimSpace(prompt)) {
		return line
	}
	return ""
}

// OfPlan returns the heading of the plan that a prompt hands over, or "" if it has none.
func OfPlan(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if !introducesPlan.MatchString(prompt) && !strings.HasPrefix(prompt, "# ") {
		return ""
	}
	for line := range strings.Lines(prompt) {
		if strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "## ") {
			if heading := planLabel.ReplaceAllString(plain(strings.TrimSpace(line)), ""); Names(heading) {
				return shorten(heading)
			}
			break
		}
	}
	return ""
}

// plain takes the mark of a heading, a quotation or a list off a line, and evens its spaces.
func plain(line string) string {
	if rest := strings.TrimLeft(line, "#>*-•❯"); strings.HasPrefix(rest, " ") {
		line = rest
	}
	return strings.Join(strings.Fields(line), " ")
}

func shorten(line string) string {
	if utf8.RuneCountInString(line) <= longest {
		return strings.TrimRight(line, ":")
	}
	line = limits.Cut(line, longest-1)
	for i, r := range line {
		ends := strings.ContainsRune("。？！", r) || strings.ContainsRune(".?!", r) && strings.HasPrefix(line[i+1:], " ")
		if ends && i >= shortestSentence {
			return strings.TrimSuffix(line[:i+utf8.RuneLen(r)], ".")
		}
	}
	if space := strings.LastIndex(line, " "); space > len(line)/2 {
		line = strings.TrimRight(line[:space], ",;:")
	}
	return line + "…"
}
