// Package link works out which commits hold the work of which turns, and what came of those commits.
// It goes by the lines that were written and by time, so it does not matter who typed `git commit`.
// Its functions do no I/O. Times are in Unix milliseconds.
package link

import (
	"cmp"
	"slices"
	"time"

	"github.com/chronicle/chronicle/client/git/journal"
)

// Horizon is the longest that an edit is taken to wait for its commit, or a commit for its squash.
const Horizon = int64(30 * 24 * time.Hour / time.Millisecond)

// A change is one commit and the copies that amending, rebasing and cherry-picking made of it.
type change struct {
	// copies is in order of commit time, and never empty.
	copies []*journal.Commit
	// mine is true if the person is known to be its author.
	mine bool
	// turns has the turns whose work it holds, each with the weight of the lines that show it.
	turns map[*turn]int
	// printed has the SHAs that logs gave it, and printedBranch the branch that they named.
	printed       []string
	printedBranch string
	// squash is the commit on the trunk that a forge or the person squashed it into.
	squash *change
	// replacement is a later commit that was made anew from the same lines.
	replacement *change
	replaces    []*change
}

func (c *change) first() *journal.Commit { return c.copies[0] }

func (c *change) time() int64 { return c.first().GetAuthorTime() }

// best returns the copy to name the change by: the one on the trunk, else the latest that a ref leads to.
func (c *change) best() *journal.Commit {
	rank := func(commit *journal.Commit) int64 {
		switch landing := commit.GetLanding(); {
		case landing.GetOnTrunk():
			return 1<<62 - commit.GetCommitTime()
		case landing.GetReachable():
			return 1<<60 + commit.GetCommitTime()
		}
		return commit.GetCommitTime()
	}
	return slices.MaxFunc(c.copies, func(a, b *journal.Commit) int { return cmp.Compare(rank(a), rank(b)) })
}

// current returns the change that stands for this one now.
func (c *change) current() *change {
	for c.replacement != nil {
		c = c.replacement
	}
	return c
}

// groupCopies returns the changes that commits make, in order of time. The commits are in order of commit time.
// Git keeps the author and the author's time when it rewrites a commit.
func groupCopies(commits []*journal.Commit) []*change {
	type origin struct {
		project string
		author  uint64
		time    int64
	}
	var changes []*change
	byOrigin := map[origin][]*change{}
	for _, commit := range commits {
		if commit.GetLanding().GetUnrelated() {
			continue
		}
		key := origin{commit.GetProject(), append(commit.GetAuthor(), 0)[0], commit.GetAuthorTime()}
		i := slices.IndexFunc(byOrigin[key], func(c *change) bool { return c.hasSubject(commit.GetSubjectFingerprint()) && !c.adjoins(commit) })
		if i < 0 {
			i = slices.IndexFunc(byOrigin[key], func(c *change) bool { return c.sharesPath(commit) && !c.adjoins(commit) })
		}
		if i >= 0 {
			byOrigin[key][i].copies = append(byOrigin[key][i].copies, commit)
			continue
		}
		c := &change{copies: []*journal.Commit{commit}}
		changes, byOrigin[key] = append(changes, c), append(byOrigin[key], c)
	}
	slices.SortStableFunc(changes, func(a, b *change) int { return cmp.Compare(a.time(), b.time()) })
	return changes
}

func (c *change) hasSubject(fingerprint uint64) bool {
	return slices.ContainsFunc(c.copies, func(commit *journal.Commit) bool { return commit.GetSubjectFingerprint() == fingerprint })
}

func (c *change) sharesPath(other *journal.Commit) bool {
	return slices.ContainsFunc(other.GetPaths(), func(path string) bool { return slices.Contains(c.first().GetPaths(), path) })
}

// adjoins reports whether a commit is the parent or child of a copy. A script can make several commits in one second.
func (c *change) adjoins(other *journal.Commit) bool {
	return slices.ContainsFunc(c.copies, func(commit *journal.Commit) bool {
		return slices.Contains(commit.GetParents(), other.GetSha()) || slices.Contains(other.GetParents(), commit.GetSha())
	})
}
