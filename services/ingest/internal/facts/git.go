package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/internal/session/refs"
)

var (
	pushed     = regexp.MustCompile(`(?m)^ [ +*] (?:[0-9a-f]+\.\.\.?[0-9a-f]+|\[new branch\]) +\S+ -> `)
	gitRefused = regexp.MustCompile(`(?m)^(?:fatal|error):|nothing to commit|no changes added to commit|nothing added to commit`)
	temporary  = regexp.MustCompile(`(?i)^(?:/private)?(?:/var)?/(?:tmp|folders)(?:/|$)|/appdata/local/temp/|^\$.*te?mp`)
)

func (d *deriver) git(call *chroniclev1.ToolCall, c shell.Command, output string) {
	// The exit code is that of the line's last command, so what git printed comes first.
	worked := func() bool {
		return call.GetOutcome() == succeeded && !c.Has("--dry-run") && !gitRefused.MatchString(output)
	}
	switch {
	case c.Commits():
		commits := extract.Commits(output)
		made := len(commits) == 0 && c.Is("git commit") && worked()
		for _, commit := range commits {
			if !commit.Borrowed {
				made = true
				d.refs.Add(&chroniclev1.Ref{Kind: refs.Commit, Value: commit.SHA, Repository: d.turn.GetRepository(), Title: commit.Subject, Branch: commit.Branch, Made: true})
			}
		}
		if made {
			addAction(call, chroniclev1.Action_ACTION_COMMIT)
		}
	case c.Is("git push") && !c.Has("--dry-run", "--delete", "-d") && (worked() || pushed.MatchString(output)):
		addAction(call, chroniclev1.Action_ACTION_PUSH)
	case (c.Is("git checkout") && c.Has("-b", "-B") || c.Is("git switch") && c.Has("-c", "-C", "--create")) && worked():
		addAction(call, chroniclev1.Action_ACTION_NEW_BRANCH)
	case (c.Is("git apply") || c.Is("git mv") || c.Is("git rm")) && worked():
		addAction(call, chroniclev1.Action_ACTION_WRITE_FILES)
	}
}

// elsewhere reports whether a command of a line ran outside the turn's repository, as one does that tries
// something out in a temporary folder. If it was in another worktree after all, the clone will say so.
func (d *deriver) elsewhere(c shell.Command, line []shell.Command) bool {
	workspace, dir := d.turn.GetWorkspace(), strings.ReplaceAll(c.GitDir(), `\`, "/")
	if dir == "" {
		return false
	}
	startsRepository := slices.ContainsFunc(line, func(other shell.Command) bool { return other.Is("git init") })
	if strings.HasPrefix(dir, "$") {
		return startsRepository || temporary.MatchString(dir) || slices.ContainsFunc(line, func(other shell.Command) bool { return other.Program == "mktemp" })
	}
	located := locate(dir, workspace)
	if !isAbsolute(located) {
		return startsRepository && located != "" && d.turn.GetRepository() != ""
	}
	// A worktree is often beside its clone, under a longer name.
	root := strings.ReplaceAll(cmp.Or(workspace.GetRoot(), workspace.GetCwd()), `\`, "/")
	beside := root != "" && strings.Contains(located, root[strings.LastIndexByte(root, '/')+1:])
	if d.turn.GetRepository() == "" || beside && !startsRepository {
		return temporary.MatchString(located) && !strings.HasPrefix(located, root)
	}
	return true
}

// progressReport reads the tool with which the coding agent commits and pushes. It does neither if nothing changed.
func (d *deriver) progressReport(call *chroniclev1.ToolCall) {
	if output := call.GetEvidence().GetOutput(); len(extract.Commits(output)) > 0 {
		for _, c := range shell.Split("git commit && git push") {
			d.git(call, c, output)
		}
	}
}
