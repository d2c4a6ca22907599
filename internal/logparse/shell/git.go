package shell

import (
	"regexp"
	"slices"
	"strings"
)

// Commits reports whether the command can make a new commit. A rebase only copies old ones.
func (c Command) Commits() bool {
	return (c.Is("git commit") || c.Is("git cherry-pick") || c.Is("git revert") || c.Is("git merge")) && !c.Has("--dry-run")
}

// CommitSubject returns the first line of the message that `git commit` was given, or "".
func (c Command) CommitSubject() string {
	message := c.Value("-m", "--message", "-am", "-qm", "-qam", "-sm")
	if message == "" {
		message = c.Input
	} else if strings.HasPrefix(message, "$(cat <<") {
		_, message, _ = strings.Cut(message, "\n")
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(subject)
}

// GitDir returns the folder that a git command works in, as Dir spells it.
func (c Command) GitDir() string {
	if i := slices.Index(c.Args, "-C"); i == 0 && len(c.Args) > 1 {
		return Resolve(c.Dir, c.Args[1])
	}
	return c.Dir
}

var writesFile = regexp.MustCompile(`write_text\(|writeFileSync\(|File\.write\(|Bun\.write\(|open\([^)\n]*, *['"][wa]`)

// ScriptWrites reports whether the command runs a script, given in a here-document, that writes a file.
func (c Command) ScriptWrites() bool {
	return slices.Contains([]string{"python", "python3", "node", "bun", "ruby"}, c.Program) && writesFile.MatchString(c.Input)
}
