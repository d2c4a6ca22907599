package history

import (
	"cmp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// A Step is a turn in its session.
type Step struct {
	Session *chroniclev1.Session
	Turn    *chroniclev1.Turn
}

// Work is one person's turns on one branch of one repository or, outside any, in one folder.
type Work struct {
	Repository, Branch, Folder string
	// Steps is in order of time, and never empty.
	Steps []Step
	// ofOnePull is true if its branch is unknown, and it is the turns that worked towards one pull request.
	ofOnePull bool
}

// Work groups the turns by whose they are and where they were done.
func (h History) Work() []*Work {
	type place struct{ owner, repository, branch, folder, session, pull string }
	var all []*Work
	byPlace := map[place]*Work{}
	for _, session := range h {
		branches := Branches(session.GetTurns())
		for i, turn := range session.GetTurns() {
			at := place{owner: session.GetSession().GetOwner(), repository: strings.ToLower(turn.GetRepository()), branch: branches[i]}
			if at.repository == "" {
				at.folder = session.GetSession().GetCwd()
			}
			if at.branch == "" || refs.IsTrunk(at.branch) {
				at.pull = PullOf(turn).GetValue()
			}
			if at == (place{owner: at.owner}) { // nothing ties it to any other session
				at.session = session.GetSession().GetId()
			}
			work := byPlace[at]
			if work == nil {
				work = &Work{Repository: turn.GetRepository(), Branch: at.branch, Folder: at.folder, ofOnePull: at.pull != ""}
				byPlace[at], all = work, append(all, work)
			}
			work.Steps = append(work.Steps, Step{session.GetSession(), turn})
		}
	}
	all = gatherByPull(all)
	for _, work := range all {
		slices.SortStableFunc(work.Steps, func(a, b Step) int { return a.Turn.GetTime().AsTime().Compare(b.Turn.GetTime().AsTime()) })
	}
	return all
}

// Branches returns the branch that each of a session's turns worked for. That is the one it
// recorded, except that `git switch -c` takes the uncommitted work along, and not every log
// notices the switch.
func Branches(turns []*chroniclev1.Turn) []string {
	branches := make([]string, len(turns))
	// pending is the first turn since the last commit, and created the branch that the log has not caught up with.
	pending, created := 0, ""
	for i, turn := range turns {
		if i > 0 && (turn.GetBranch() != turns[i-1].GetBranch() || turn.GetRepository() != turns[i-1].GetRepository()) {
			created = ""
			if !slices.ContainsFunc(turn.GetToolCalls(), func(call *chroniclev1.ToolCall) bool { return newBranch(call) != "" }) {
				pending = i
			}
		}
		branches[i] = cmp.Or(created, turn.GetBranch())
		for _, call := range turn.GetToolCalls() {
			if name := newBranch(call); name != "" {
				first := pending + slices.IndexFunc(turns[pending:i+1], func(t *chroniclev1.Turn) bool {
					return t == turn || slices.ContainsFunc(t.GetToolCalls(), Changes)
				})
				for j := first; j <= i; j++ {
					branches[j] = name
				}
				pending, created = i, name
			} else if created != "" && switchesTo(call, turn.GetBranch()) {
				created = ""
			}
		}
		if slices.ContainsFunc(turn.GetToolCalls(), Commits) {
			pending = i + 1
		}
	}
	// The clone's word on where a turn's commits went beats all that.
	for i, turn := range turns {
		if slices.ContainsFunc(turn.GetRefs(), func(ref *chroniclev1.Ref) bool {
			return IsCommit(ref) && ref.GetCreateTime() != nil && ref.GetBranch() != "" && ref.GetBranch() == turn.GetBranch()
		}) {
			branches[i] = turn.GetBranch()
		}
	}
	return branches
}

func newBranch(call *chroniclev1.ToolCall) string {
	if !Did(call, chroniclev1.Action_ACTION_NEW_BRANCH) {
		return ""
	}
	for _, c := range shell.Split(call.GetCommand()) {
		verb := slices.IndexFunc(c.Args, func(arg string) bool { return arg == "checkout" || arg == "switch" })
		if c.Program != "git" || verb < 0 {
			continue
		}
		c.Args = c.Args[verb:] // git's own -c and -C come before the verb
		if name := c.Value("-b", "-B", "-c", "-C", "--create"); name != "" && !strings.ContainsAny(name, "$`") {
			return name
		}
	}
	return ""
}

func switchesTo(call *chroniclev1.ToolCall, branch string) bool {
	return Succeeded(call) && slices.ContainsFunc(shell.Split(call.GetCommand()), func(c shell.Command) bool {
		return (c.Is("git checkout") || c.Is("git switch")) && !c.Has("--") && c.Has(branch, "-")
	})
}
