package link

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/client/git/journal"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// mostCopies bounds the other SHAs that a commit is listed with.
const mostCopies = 50

// An outcome is what came of a change.
type outcome struct {
	// commit has the branch that the change belongs to.
	commit *chroniclev1.Ref
	// pull is the pull request that merged it, or nil.
	pull *chroniclev1.Ref
}

// outcomeOf says what came of a change. logged is the branch that a log says its turn was on.
func (l *Links) outcomeOf(c *change, logged string) outcome {
	best, project := c.best(), l.projects[c.first().GetProject()]
	commit := &chroniclev1.Ref{
		Kind: refs.Commit, Value: best.GetSha(), Repository: project.Remote.Repository, Host: project.Remote.Host,
		Title: best.GetSubject(), Made: true, Branch: c.branch(logged), Copies: slices.Clone(c.printed),
	}
	for _, file := range best.Diff.GetFiles() {
		commit.LineCount += int32(len(file.GetAdded()) + len(file.GetRemoved()))
	}
	created, pushed := c.time(), int64(0)
	for _, each := range c.withReplaced() {
		created, commit.Copies = min(created, each.time()), append(commit.Copies, each.printed...)
		for _, other := range each.copies {
			if commit.Copies = append(commit.Copies, other.GetSha()); other.GetPushTime() != 0 {
				pushed = min(cmp.Or(pushed, other.GetPushTime()), other.GetPushTime())
			}
		}
	}
	commit.CreateTime, commit.PushTime = timestamp(created), timestamp(pushed)

	merge := l.graph[best.GetLanding().GetMergedBy()]
	if c.squash != nil {
		merge = c.squash.best()
		commit.Copies = append(commit.Copies, merge.GetSha())
	}
	commit.Copies = slices.DeleteFunc(commit.Copies, func(sha string) bool { return sha[:shortSHA] == best.GetSha()[:shortSHA] })
	slices.Sort(commit.Copies)
	commit.Copies = slices.CompactFunc(commit.Copies, func(a, b string) bool { return a[:shortSHA] == b[:shortSHA] })
	commit.Copies = commit.Copies[:min(len(commit.Copies), mostCopies)]

	switch landing := best.GetLanding(); {
	case merge == best && len(c.printed) > 0: // its own subject only looks like a squash's
		return outcome{commit: commit}
	case merge != nil:
		commit.CloseTime = timestamp(merge.GetCommitTime())
		return outcome{commit, l.pullOf(merge)}
	case landing.GetOnTrunk() && commit.GetBranch() != landing.GetBranch() && !refs.IsTrunk(commit.GetBranch()):
		commit.CloseTime = timestamp(best.GetCommitTime()) // it was rebased or fast-forwarded onto the trunk
	}
	return outcome{commit: commit}
}

func (c *change) withReplaced() []*change {
	all := []*change{c}
	for _, earlier := range c.replaces {
		all = append(all, earlier.withReplaced()...)
	}
	return all
}

// branch returns the branch that a change belongs to, or "" if that is unknown.
func (c *change) branch(logged string) string {
	witnessed := c.printedBranch
	for _, commit := range c.copies {
		witnessed = cmp.Or(witnessed, commit.GetReflogBranch())
	}
	landing := c.best().GetLanding()
	switch ownBranch := func(name string) bool { return name != "" && !refs.IsTrunk(name) }; {
	case ownBranch(witnessed):
		return witnessed
	case landing.GetMergedBy() != "" && ownBranch(landing.GetBranch()):
		return landing.GetBranch()
	case ownBranch(logged) && witnessed == "":
		// Several branches may lead to a commit, and the trunk does once it is merged.
		return logged
	}
	return cmp.Or(landing.GetBranch(), witnessed)
}

// pullOf returns the pull request that a merge's message names, or nil.
func (l *Links) pullOf(merge *journal.Commit) *chroniclev1.Ref {
	message, project := merge.GetMerges(), l.projects[merge.GetProject()]
	if message.GetNumber() == "" {
		return nil
	}
	forge := project.Remote
	if merge.GetLanding().GetUpstream() {
		forge = cmp.Or(project.Upstream, forge)
	}
	at := timestamp(merge.GetCommitTime())
	return &chroniclev1.Ref{
		Kind: refs.PullRequest, Value: message.GetNumber(), Repository: forge.Repository, Host: forge.Host,
		Title: message.GetTitle(), Branch: message.GetBranch(), State: refs.Merged, StateTime: at, CloseTime: at,
	}
}

// pullFrom returns the first pull request from a branch that was merged after a time, or nil.
func (l *Links) pullFrom(project, branch string, after int64) *chroniclev1.Ref {
	for _, merge := range l.merges[projectBranch{project, branch}] {
		if merge.GetCommitTime() >= after && merge.GetCommitTime() < after+Horizon && !refs.IsTrunk(branch) {
			return l.pullOf(merge)
		}
	}
	return nil
}

func timestamp(milliseconds int64) *timestamppb.Timestamp {
	if milliseconds == 0 {
		return nil
	}
	return timestamppb.New(time.UnixMilli(milliseconds))
}
