// Package merge makes one session out of its copies, and one copy out of the uploads of its log. The
// session depends only on the copies, never on the order in which they arrived.
//
// It has the union of their turns, in order of time. Where several have the same turn, the richest
// fixes it and the others add only missing fields, so its usage counts once.
package merge

import (
	"cmp"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// A Merge merges one session. Call Turn for each of Slots, in order, and then Session.
type Merge struct {
	slots     []*Slot
	described *chroniclev1.Session
	places    places
	totals    totals
}

// NeedsDetail reports whether merging some copies takes whole outlines, and not only each turn's start and repository.
func NeedsDetail(copies []*chroniclev1.Copy) bool {
	withTurns := slices.DeleteFunc(slices.Clone(copies), func(c *chroniclev1.Copy) bool { return len(c.GetTurnHashes()) == 0 })
	return len(withTurns) > 1 || len(withTurns) == 1 && len(withTurns[0].GetAbandonedTurnHashes()) > 0
}

// New lines up the turns of copies.
func New(copies []*chroniclev1.Copy, outlines Outlines) *Merge {
	copies = slices.Clone(copies)
	slices.SortFunc(copies, func(a, b *chroniclev1.Copy) int {
		return cmp.Or(
			cmp.Compare(b.GetFidelity(), a.GetFidelity()),
			compareEnds(b, a),
			len(b.GetTurnHashes())-len(a.GetTurnHashes()),
			CompareNames(a, b),
		)
	})
	all := align(copies, outlines)
	assignNotes(copies, all)
	slots := conversation(all)
	return &Merge{slots: slots, described: describe(copies, slots), places: survey(copies, outlines)}
}

// CompareNames orders copies by source, machine and log.
func CompareNames(a, b *chroniclev1.Copy) int {
	return cmp.Or(cmp.Compare(a.GetSource(), b.GetSource()), cmp.Compare(a.GetMachine(), b.GetMachine()), cmp.Compare(a.GetLog(), b.GetLog()))
}

// Slots returns the turns of the session.
func (m *Merge) Slots() []*Slot { return m.slots }

// Described returns what the copies say of the session as a whole, before any turn is counted.
func (m *Merge) Described() *chroniclev1.Session { return m.described }

// Turn merges one turn from the slot's Hashes, which it looks up in turns. It returns the leading version
// itself if the others add nothing, a new turn with no hash if they do, and nil if it is lost.
func (m *Merge) Turn(slot *Slot, turns map[uint64]*chroniclev1.Turn) *chroniclev1.Turn {
	turn := m.filled(slot, turns)
	if turn == nil {
		return nil
	}
	var abandoned []*chroniclev1.Turn
	for _, other := range slot.pays {
		abandoned = append(abandoned, m.filled(other, turns))
	}
	if turn = charge(turn, abandoned); m.places.placeless {
		turn = locate(turn, m.described)
	}
	turn = annotate(turn, slot.notes)
	m.totals.add(turn)
	return turn
}

func (m *Merge) filled(slot *Slot, turns map[uint64]*chroniclev1.Turn) *chroniclev1.Turn {
	turn, except := turns[slot.lead().hash], ownFields
	if turn == nil {
		return nil
	}
	if m.places.aware[slot.lead().from] && turn.GetRepository() == "" {
		except = ownFieldsAndPlace
	}
	for _, v := range slot.versions[1:] {
		turn = fill(turn, turns[v.hash], except)
	}
	return turn
}
