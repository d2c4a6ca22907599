package extract

import (
	"regexp"
	"strings"
)

// announcement is git's "[main (root-commit) 4be91c7] subject", in any language, and with "detached HEAD" for a branch.
// Git goes on to name the author if that is not the person at the keyboard.
var announcement = regexp.MustCompile(`(?m)^\[([^\]\n]+?)(?: \([^)\n]*\))? ([0-9a-f]{7,64})\] ?([^\r\n]*)(\r?\n Author: )?`)

// A Commit is one that git said it had made.
type Commit struct {
	// Branch is empty if HEAD was detached.
	SHA, Branch, Subject string
	// Borrowed is true if its author is someone else.
	Borrowed bool
}

// Commits returns the first few commits that a command's output announces.
func Commits(output string) []Commit {
	const most = 20
	var commits []Commit
	for _, m := range announcement.FindAllStringSubmatch(output, most) {
		commit := Commit{SHA: m[2], Subject: strings.TrimSpace(m[3]), Borrowed: m[4] != ""}
		if !strings.Contains(m[1], " ") {
			commit.Branch = m[1]
		}
		commits = append(commits, commit)
	}
	return commits
}
