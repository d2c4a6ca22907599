package facts

import (
	"regexp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/refs"
	"github.com/chronicle/chronicle/internal/shell"
)

var (
	// committed is git's "[main (root-commit) 4be91c7] subject", in any language, and with "detached HEAD" for a branch.
	committed = regexp.MustCompile(`(?m)^\[([^\]\n]+?)(?: \([^)\n]*\))? ([0-9a-f]{7,64})\] ?([^\r\n]*)`)
	pushed    = regexp.MustCompile(`(?m)^ [ +*] (?:[0-9a-f]+\.\.\.?[0-9a-f]+|\[new branch\]) +\S+ -> `)
	// testsFailed is how common test runners and compilers say so.
	testsFailed = regexp.MustCompile(`(?m)^(?:--- )?FAIL\b|^FAILED\b|\b[1-9]\d* (?:failed|failing)\b|^npm (?:ERR!|error)|BUILD FAIL|^error(?:\[E\d+\])?: |: error TS\d+`)
	gitRefused  = regexp.MustCompile(`(?m)^(?:fatal|error):|nothing to commit|no changes added to commit|nothing added to commit`)
)

func (d *deriver) shellCall(call *chroniclev1.ToolCall) {
	output := call.GetEvidence().GetOutput()
	worked := call.GetOutcome() == succeeded
	if call.GetOutcome() == chroniclev1.ToolOutcome_TOOL_OUTCOME_DENIED {
		return
	}
	listsLinks := false
	for _, c := range shell.Split(call.GetCommand()) {
		switch {
		case c.Checks():
			addAction(call, chroniclev1.Action_ACTION_CHECK)
			// In `go test | tail` the exit code is tail's.
			if c.Piped && worked && testsFailed.MatchString(output) {
				call.Outcome = failed
			}
		case c.Program == "git":
			d.git(call, c, output)
		case c.Program == "gh" || c.Program == "glab" || c.Is("az repos"):
			d.forge(call, c, output)
		case worked && writesFiles(c):
			addAction(call, chroniclev1.Action_ACTION_WRITE_FILES)
		}
		listsLinks = listsLinks || c.Probes() && !c.Piped && c.Program != "cd" && c.Program != "echo"
		if strings.Contains(call.GetCommand(), "://") {
			d.refs.Add(refs.Links(strings.Join(c.Operands(), " "))...)
		}
	}
	// What `cat CHANGELOG.md` or `gh pr list` prints is not what the turn was about.
	if links := refs.Links(output); !listsLinks && len(links) <= mostMentions {
		d.refs.Add(links...)
	}
}

func (d *deriver) git(call *chroniclev1.ToolCall, c shell.Command, output string) {
	// The exit code is that of the line's last command, so what git printed comes first.
	worked := call.GetOutcome() == succeeded && !gitRefused.MatchString(output) && !c.Has("--dry-run")
	switch {
	case c.Is("git commit") || c.Is("git cherry-pick") || c.Is("git revert") || c.Is("git rebase") || c.Is("git merge"):
		commits := committed.FindAllStringSubmatch(output, mostMentions)
		for _, m := range commits {
			ref := &chroniclev1.Ref{Kind: refs.Commit, Value: m[2], Repository: d.turn.GetRepository(), Title: strings.TrimSpace(m[3]), Made: true}
			if !strings.Contains(m[1], " ") {
				ref.Branch = m[1]
			}
			d.refs.Add(ref)
		}
		if len(commits) > 0 || worked && c.Is("git commit") {
			addAction(call, chroniclev1.Action_ACTION_COMMIT)
		}
	case c.Is("git push") && !c.Has("--dry-run", "--delete", "-d") && (worked || pushed.MatchString(output)):
		addAction(call, chroniclev1.Action_ACTION_PUSH)
	case worked && (c.Is("git checkout") && c.Has("-b", "-B") || c.Is("git switch") && c.Has("-c", "-C", "--create")):
		addAction(call, chroniclev1.Action_ACTION_NEW_BRANCH)
	case worked && (c.Is("git apply") || c.Is("git mv") || c.Is("git rm")):
		addAction(call, chroniclev1.Action_ACTION_WRITE_FILES)
	}
}

// writesFiles spots the ways in which agents edit from the shell. It leaves out scratch files and
// redirected logs, which are not work.
func writesFiles(c shell.Command) bool {
	isWork := func(name string) bool {
		return !isAbsolute(name) && !strings.HasPrefix(name, "$") && !strings.HasSuffix(name, ".log")
	}
	switch c.Program {
	case "echo", "printf", "cat":
		return slices.ContainsFunc(c.Writes, isWork)
	case "tee", "touch":
		return slices.ContainsFunc(c.Operands(), isWork)
	case "sed", "perl":
		return slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-i") || arg == "-pi" })
	}
	return c.Program == "patch" || c.Program == "set-content"
}

// progressReport reads the tool with which the coding agent commits and pushes. It does neither if nothing changed.
func (d *deriver) progressReport(call *chroniclev1.ToolCall) {
	if output := call.GetEvidence().GetOutput(); committed.MatchString(output) {
		for _, c := range shell.Split("git commit && git push") {
			d.git(call, c, output)
		}
	}
}
