// Package merge makes one session out of its copies. The result depends only on the copies, never
// on the order in which they arrived.
//
// The richest copy, and among equals the one with the latest event, fixes the list of turns. The
// others add only what it lacks: missing fields, and turns after its end. Usage is never added
// across copies.
package merge

import (
	"cmp"
	"slices"
	"sort"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// slack is how far two sources' clocks for one event may differ, in milliseconds.
const slack = int64(time.Second / time.Millisecond)

// A Merge merges one session. Call Turn for each of Slots, in order, and then Session.
type Merge struct {
	slots     [][]uint64
	described *chroniclev1.Session
	// placeless is true if the leading copy's source knows no repository or branch.
	placeless bool
	// notes has the annotations' notes on each turn, by the hash of its leading version.
	notes  map[uint64][]*chroniclev1.TurnNote
	totals totals
}

// New lines up the turns of copies. timeOf gives a turn's time in Unix milliseconds, or false
// if the turn is lost.
func New(copies []*chroniclev1.Copy, timeOf func(hash uint64) (int64, bool)) *Merge {
	copies = slices.Clone(copies)
	slices.SortFunc(copies, func(a, b *chroniclev1.Copy) int {
		return cmp.Or(
			cmp.Compare(b.GetFidelity(), a.GetFidelity()),
			b.GetSession().GetEndTime().AsTime().Compare(a.GetSession().GetEndTime().AsTime()),
			len(b.GetTurnHashes())-len(a.GetTurnHashes()),
			cmp.Compare(a.GetSource(), b.GetSource()),
			cmp.Compare(a.GetMachine(), b.GetMachine()),
		)
	})
	placeless := len(copies) > 1 && copies[0].GetSession().GetRepository()+copies[0].GetSession().GetBranch() == ""
	slots := align(copies, timeOf)
	return &Merge{slots: slots, described: describe(copies), placeless: placeless, notes: assignNotes(copies, slots, timeOf)}
}

// Slots returns, for each turn of the session, the hashes of its versions, the leading one first.
func (m *Merge) Slots() [][]uint64 { return m.slots }

// Described returns what the copies say of the session as a whole, before any turn is counted.
func (m *Merge) Described() *chroniclev1.Session { return m.described }

// Turn merges the versions of one turn, which it looks up in turns. It returns the leading version
// itself if the others add nothing, a new turn with no hash if they do, and nil if it is lost.
func (m *Merge) Turn(slot []uint64, turns map[uint64]*chroniclev1.Turn) *chroniclev1.Turn {
	turn := turns[slot[0]]
	if turn == nil {
		return nil
	}
	for _, hash := range slot[1:] {
		turn = fill(turn, turns[hash])
	}
	if m.placeless {
		turn = locate(turn, m.described)
	}
	turn = annotate(turn, m.notes[slot[0]])
	m.totals.add(turn)
	return turn
}

// align puts each turn of each later copy with the turn that was under way at its time, or at the
// end if it came after everything so far.
func align(copies []*chroniclev1.Copy, timeOf func(uint64) (int64, bool)) [][]uint64 {
	var slots [][]uint64
	var starts []int64
	var end int64
	seen := map[uint64]bool{}
	for _, c := range copies {
		known, knownEnd := len(slots), end
		for _, hash := range c.GetTurnHashes() {
			at, ok := timeOf(hash)
			if !ok || seen[hash] {
				continue
			}
			seen[hash] = true
			if known == 0 || at > knownEnd+slack {
				slots, starts = append(slots, []uint64{hash}), append(starts, at)
				end = max(end, at, c.GetSession().GetEndTime().AsTime().UnixMilli())
				continue
			}
			// The turn may be the one under way or, given the clocks, the next. fill tells them apart by prompt.
			next := sort.Search(known, func(i int) bool { return starts[i] > at })
			if next > 0 {
				slots[next-1] = append(slots[next-1], hash)
			}
			if next < known && starts[next] <= at+slack {
				slots[next] = append(slots[next], hash)
			}
		}
	}
	return slots
}
