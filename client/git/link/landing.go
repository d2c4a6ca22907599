package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/git"
	"github.com/chronicle/chronicle/client/git/journal"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// A Graph is commits by their SHA. It lacks those that are older than any session.
type Graph map[string]*journal.Commit

// Walk calls enter with a commit and its ancestors. It does not go past a commit for which enter returns false.
func (g Graph) Walk(sha string, enter func(*journal.Commit) bool) {
	for pending := []string{sha}; len(pending) > 0; {
		c := g[pending[len(pending)-1]]
		if pending = pending[:len(pending)-1]; c != nil && enter(c) {
			pending = append(pending, c.GetParents()...)
		}
	}
}

// A tip is a ref with its name taken apart.
type tip struct {
	sha string
	// remote is empty for a local branch, and branch for a ref that is not a branch.
	remote, branch string
	trunk          bool
}

func tipsOf(all []git.Ref) []tip {
	parse := func(name string) (t tip) {
		if rest, ok := strings.CutPrefix(name, "refs/remotes/"); ok {
			t.remote, t.branch, _ = strings.Cut(rest, "/")
		} else if rest, ok := strings.CutPrefix(name, "refs/heads/"); ok {
			t.branch = rest
		}
		return t
	}
	defaults := map[string]bool{}
	for _, ref := range all {
		defaults[parse(ref.Target).branch] = ref.Target != ""
	}
	var tips []tip
	for _, ref := range all {
		if t := parse(ref.Name); ref.Target == "" {
			// The main branch of a colleague's fork is not this repository's.
			ours := t.remote == "" || t.remote == "origin" || t.remote == "upstream"
			t.sha, t.trunk = ref.SHA, ours && t.branch != "" && (refs.IsTrunk(t.branch) || defaults[t.branch])
			tips = append(tips, t)
		}
	}
	return tips
}

// Land works out where each of a project's commits stands, given the refs of all its clones.
func (g Graph) Land(all []git.Ref) map[string]*storagev1.Landing {
	l := &lander{graph: g, landings: make(map[string]*storagev1.Landing, len(g))}
	tips := tipsOf(all)
	// What a forge says comes before a local branch, and a short branch before a longer one that was built on it.
	rank := func(t tip) int {
		switch {
		case t.trunk:
			return slices.Index([]string{"upstream", "origin", ""}, t.remote)
		case t.branch != "":
			return 3
		}
		return 4
	}
	slices.SortFunc(tips, func(a, b tip) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(g.timeOf(a.sha), g.timeOf(b.sha)), cmp.Compare(a.branch, b.branch))
	})
	for _, t := range tips {
		l.follow(t.sha, &storagev1.Landing{Branch: t.branch, Reachable: true, OnTrunk: t.trunk, Upstream: t.trunk && t.remote == "upstream"})
	}
	for sha := range g {
		l.follow(sha, nil)
	}
	if slices.ContainsFunc(tips, func(t tip) bool { return t.trunk }) {
		l.markUnrelated()
	}
	return l.landings
}

func (g Graph) timeOf(sha string) int64 {
	if c := g[sha]; c != nil {
		return c.GetCommitTime()
	}
	return 0
}

type lander struct {
	graph    Graph
	landings map[string]*storagev1.Landing
	// order has the commits that were given a landing, each after its parents.
	order []*journal.Commit
}

// follow gives a landing to a commit and those of its ancestors that have none. The first parents get the one
// given, and the commits that each merge brought in get that merge's. A nil landing is that of a commit that no ref leads to.
func (l *lander) follow(sha string, at *storagev1.Landing) {
	var line []*journal.Commit
	for c := l.graph[sha]; c != nil && l.landings[c.GetSha()] == nil; c = l.graph[append(c.GetParents(), "")[0]] {
		line = append(line, c)
	}
	// The oldest goes first, so that a merge is left with only what it added.
	for _, c := range slices.Backward(line) {
		if l.landings[c.GetSha()] != nil {
			continue
		}
		own := inherit(at)
		if len(c.GetParents()) < 2 && own.GetOnTrunk() && own.GetMergedBy() == "" && isSquash(c) {
			own.MergedBy, own.Branch = c.GetSha(), c.GetMerges().GetBranch()
		}
		for _, parent := range c.GetParents()[min(1, len(c.GetParents())):] {
			l.follow(parent, l.mergedBy(c, own))
		}
		l.landings[c.GetSha()], l.order = own, append(l.order, c)
	}
}

func inherit(at *storagev1.Landing) *storagev1.Landing {
	return &storagev1.Landing{Branch: at.GetBranch(), Reachable: at.GetReachable(), OnTrunk: at.GetOnTrunk(), MergedBy: at.GetMergedBy(), Upstream: at.GetUpstream()}
}

// isSquash tells a forge's "Title (#12)" from a commit that was made here and names an issue in the same way.
func isSquash(c *journal.Commit) bool {
	return c.GetMerges().GetNumber() != "" && c.GetReflogBranch() == ""
}

// mergedBy returns the landing of the commits that a merge brought in.
func (l *lander) mergedBy(merge *journal.Commit, at *storagev1.Landing) *storagev1.Landing {
	brought, message := inherit(at), merge.GetMerges()
	// `git pull` merges a branch into itself, and merging the trunk into a branch only brings that up to date.
	catchesUp := message.GetNumber() == "" && (refs.IsTrunk(message.GetBranch()) || message.GetBranch() == at.GetBranch())
	if message.GetNumber() != "" || !catchesUp && at.GetOnTrunk() && at.GetMergedBy() == "" {
		brought.MergedBy, brought.Branch = merge.GetSha(), message.GetBranch()
	}
	return brought
}

func (l *lander) markUnrelated() {
	for _, c := range l.order {
		own := l.landings[c.GetSha()]
		own.Unrelated = !own.GetOnTrunk() && !slices.ContainsFunc(c.GetParents(), func(parent string) bool { return !l.landings[parent].GetUnrelated() })
	}
}
