package link

import (
	"maps"
	"slices"

	"github.com/chronicle/chronicle/client/git/journal"
	"github.com/chronicle/chronicle/internal/logparse/linehash"
)

// findSquashes finds the later commits that were made from the same lines as a linked one which never reached the trunk.
// They have a new author's time, so only their contents tell.
func (l *Links) findSquashes() {
	// waiting has the changes that are off the trunk by each of their lines, and weights has their sizes.
	waiting, weights := map[lineKey][]*change{}, map[*change]int{}
	for _, c := range l.changes {
		shared := map[*change]int{}
		for key, weight := range c.tellingLines() {
			for _, earlier := range waiting[key] {
				shared[earlier] += weight
			}
		}
		for _, earlier := range slices.SortedFunc(maps.Keys(shared), func(a, b *change) int { return int(b.time() - a.time()) }) {
			most := shared[earlier]*10 >= weights[earlier]*6
			if most && (shared[earlier] >= 2*linehash.Long || c.mine) && l.canAbsorb(c, earlier) {
				l.absorb(c, earlier)
			}
		}
		if len(c.turns) > 0 && !c.best().GetLanding().GetOnTrunk() {
			for key, weight := range c.tellingLines() {
				waiting[key], weights[c] = append(waiting[key], c), weights[c]+weight
			}
		}
	}
}

// tellingLines returns the lines of a change that are not short, with their weights.
func (c *change) tellingLines() map[lineKey]int {
	lines := map[lineKey]int{}
	for _, file := range c.best().Diff.GetFiles() {
		eachLine(file, func(key lineKey, weight int) {
			if weight >= linehash.Medium {
				lines[key] = weight
			}
		})
	}
	return lines
}

func (l *Links) canAbsorb(c, earlier *change) bool {
	if earlier.squash != nil || earlier.replacement != nil || c.first().GetProject() != earlier.first().GetProject() ||
		len(c.first().GetParents()) > 1 || c.time()-earlier.time() > Horizon {
		return false
	}
	// A commit that follows the other on its branch only repeats some lines.
	follows, seen := false, map[*journal.Commit]bool{}
	l.graph.Walk(c.best().GetSha(), func(ancestor *journal.Commit) bool {
		if follows || seen[ancestor] || ancestor.GetCommitTime() < earlier.time() {
			return false
		}
		seen[ancestor], follows = true, l.changeOf[ancestor.GetSha()] == earlier
		return true
	})
	return !follows
}

func (l *Links) absorb(c, earlier *change) {
	landing := c.best().GetLanding()
	byForge := landing.GetMergedBy() == c.best().GetSha()
	if !byForge && (!landing.GetOnTrunk() || landing.GetMergedBy() != "" || !earlier.best().GetLanding().GetReachable()) {
		// A colleague's branch that has the same lines is not where the person's commit went.
		if c.mine || landing.GetOnTrunk() {
			earlier.replacement, c.replaces = c, append(c.replaces, earlier)
		}
		return
	}
	// A squash merges the whole branch, with the commits whose lines were later rewritten.
	l.graph.Walk(earlier.best().GetSha(), func(ancestor *journal.Commit) bool {
		squashed := l.changeOf[ancestor.GetSha()]
		if squashed.squash != nil || squashed.best().GetLanding().GetOnTrunk() {
			return false
		}
		squashed.squash = c
		// The squash is one more copy of that work, and not a further commit.
		maps.DeleteFunc(c.turns, func(t *turn, _ int) bool { return squashed.madeBy(t.session) })
		return true
	})
}
