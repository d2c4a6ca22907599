package merge

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// slack is how far two sources' clocks for one event may differ, in milliseconds.
const slack = int64(time.Second / time.Millisecond)

// unpaired is the index of a turn that has no other version.
const unpaired = -1

// pair returns, for each of the arriving turns, the index of the known one that is the same turn, or
// unpaired. No known turn is given out twice. The surest evidence is used first, for all turns.
//
// oneLog is true if both lists are readings of one file.
func pair(known, arriving []version, oneLog bool) []int {
	p := pairing{known: known, arriving: arriving, taken: make([]bool, len(known)), pairs: slices.Repeat([]int{unpaired}, len(arriving))}
	pairByKey(&p, func(v version) uint64 { return v.hash }, func(_, _ version) bool { return true })
	pairByKey(&p, func(v version) int64 { return v.Start }, samePrompt)
	pairByKey(&p, func(v version) int64 { return v.Start }, func(a, b version) bool {
		// Another reader may word a prompt differently, and so may a log in which the turn has only just begun.
		return sameSource(a, b) && a.from.GetReaderVersion() != b.from.GetReaderVersion() || oneLog && min(a.tokens, b.tokens) == 0
	})
	p.pairOverlapping()
	pairByKey(&p, func(v version) string { return v.opening }, func(a, b version) bool { return a.opening != "" && clocksMayDisagree(a, b) })
	return p.pairs
}

type pairing struct {
	known, arriving []version
	taken           []bool
	pairs           []int
}

// candidates is how many known turns are tried for one that arrives, so that no input takes quadratic time.
const candidates = 16

// pairByKey gives each unpaired turn the first free one that has its key and passes a test.
func pairByKey[K comparable](p *pairing, key func(version) K, same func(a, b version) bool) {
	free := map[K][]int{}
	for i, v := range p.known {
		if !p.taken[i] {
			free[key(v)] = append(free[key(v)], i)
		}
	}
	for j, v := range p.arriving {
		queue := free[key(v)]
		if p.pairs[j] != unpaired {
			continue
		}
		if n := slices.IndexFunc(queue[:min(len(queue), candidates)], func(i int) bool { return same(p.known[i], v) }); n >= 0 {
			p.pairs[j], p.taken[queue[n]] = queue[n], true
			copy(queue[1:], queue[:n])
			free[key(v)] = queue[1:]
		}
	}
}

// pairOverlapping pairs turns that were under way together and have the same prompt. Where one has no
// prompt, another source's turn must begin at the same time.
func (p *pairing) pairOverlapping() {
	if !slices.Contains(p.pairs, unpaired) {
		return
	}
	line := newTimeline(p.known)
	for j, v := range p.arriving {
		if p.pairs[j] != unpaired {
			continue
		}
		for _, i := range line.around(v) {
			other := p.known[i]
			sure := sameSource(other, v) || v.opening != "" && other.opening != "" || distance(v.Start, other.Start) <= slack
			if sure && !p.taken[i] && samePrompt(other, v) {
				p.pairs[j], p.taken[i] = i, true
				break
			}
		}
	}
}

// A timeline finds turns by their time.
type timeline struct {
	turns   []version
	byStart []int
}

func newTimeline(turns []version) timeline {
	t := timeline{turns: turns, byStart: make([]int, len(turns))}
	for i := range turns {
		t.byStart[i] = i
	}
	slices.SortStableFunc(t.byStart, func(a, b int) int { return cmp.Compare(turns[a].Start, turns[b].Start) })
	return t
}

// around returns the indexes of the turns that were under way together with v, the nearest first.
func (t timeline) around(v version) (found []int) {
	next := sort.Search(len(t.byStart), func(i int) bool { return t.turns[t.byStart[i]].Start > v.Start })
	for _, i := range t.byStart[max(0, next-candidates/2):min(len(t.byStart), next+candidates/2)] {
		if other, slack := t.turns[i], slackBetween(t.turns[i], v); other.Start <= v.end+slack && v.Start <= other.end+slack {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int {
		return cmp.Compare(distance(t.turns[a].Start, v.Start), distance(t.turns[b].Start, v.Start))
	})
	return found
}

func distance(a, b int64) int64 { return max(a-b, b-a) }

func sameSource(a, b version) bool { return a.from.GetSource() == b.from.GetSource() }

// slackBetween allows one source none, unless a turn has only just begun, and has yet to get its final time.
func slackBetween(a, b version) int64 {
	if sameSource(a, b) && min(a.items, b.items) > 0 {
		return 0
	}
	return slack
}

// samePrompt allows for sources cutting prompts at different lengths, or having none.
func samePrompt(a, b version) bool {
	return strings.HasPrefix(a.opening, b.opening) || strings.HasPrefix(b.opening, a.opening)
}

// clocksMayDisagree reports whether two versions of one turn could be far apart in time. An index and
// a transcript only estimate a turn's time, and a log with no times has that of its file.
func clocksMayDisagree(a, b version) bool {
	if sameSource(a, b) {
		return untimed(a.from) && untimed(b.from)
	}
	estimates := func(c *chroniclev1.Copy) bool {
		return untimed(c) || c.GetFidelity() == chroniclev1.Fidelity_FIDELITY_INDEX || c.GetFidelity() == chroniclev1.Fidelity_FIDELITY_TRANSCRIPT
	}
	return estimates(a.from) || estimates(b.from)
}

func untimed(c *chroniclev1.Copy) bool {
	start := c.GetSession().GetStartTime()
	return start != nil && start.AsTime().Equal(c.GetSession().GetEndTime().AsTime())
}
