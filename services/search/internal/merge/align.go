package merge

import (
	"cmp"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// A Slot is one turn of the session.
type Slot struct {
	// versions has the leading one first.
	versions []version
	// abandoned is true if a rewind took the turn out of the conversation.
	abandoned bool
	// pays lists the abandoned turns whose cost this one carries.
	pays  []*Slot
	notes []*chroniclev1.TurnNote
}

func (s *Slot) lead() version { return s.versions[0] }

func startOf(s *Slot) int64 { return s.lead().Start }

// Hashes lists the stored turns that the slot's turn is made from.
func (s *Slot) Hashes() (hashes []uint64) {
	for _, v := range s.versions {
		hashes = append(hashes, v.hash)
	}
	for _, abandoned := range s.pays {
		hashes = append(hashes, abandoned.Hashes()...)
	}
	return hashes
}

// add adds a version. Copies arrive richest first, and of one source's versions the one that goes furthest leads.
func (s *Slot) add(v version) {
	if slices.ContainsFunc(s.versions, func(other version) bool { return other.hash == v.hash }) {
		return
	}
	lead, at := s.lead(), len(s.versions)
	if sameSource(lead, v) && cmp.Or(
		cmp.Compare(v.end, lead.end), cmp.Compare(v.from.GetReaderVersion(), lead.from.GetReaderVersion()), cmp.Compare(v.tokens, lead.tokens),
	) > 0 {
		at = 0
	}
	s.versions = slices.Insert(s.versions, at, v)
}

// An alignment is the union of some copies' turns, in order of time.
type alignment struct {
	slots  []*Slot
	byHash map[uint64]*Slot
	copies []*chroniclev1.Copy
}

// align lines up copies, which are in order of richness, and returns all their turns, abandoned or not.
func align(copies []*chroniclev1.Copy, outlines Outlines) []*Slot {
	a := &alignment{byHash: map[uint64]*Slot{}}
	for _, c := range copies {
		a.add(c, outlines.versions(c))
	}
	a.markAbandoned(outlines)
	for _, slot := range a.slots {
		slot.abandoned = slot.abandoned || a.wasRewoundUnseen(slot.lead())
	}
	return a.slots
}

func (a *alignment) add(c *chroniclev1.Copy, turns []version) {
	leads := make([]version, len(a.slots))
	for i, slot := range a.slots {
		leads[i] = slot.lead()
	}
	// A turn that is a known version of a slot is paired as the slot's leading version would be.
	arriving := slices.Clone(turns)
	for j, v := range turns {
		if slot := a.byHash[v.hash]; slot != nil {
			arriving[j].hash = slot.lead().hash
		}
	}
	var added []*Slot
	line := newTimeline(leads)
	for j, i := range pair(leads, arriving, false) {
		v := turns[j]
		switch {
		case a.byHash[v.hash] != nil:
		case i != unpaired:
			a.slots[i].add(v)
			a.byHash[v.hash] = a.slots[i]
		case slices.ContainsFunc(line.around(v), func(i int) bool { return !sameSource(leads[i], v) }):
			// A poorer source takes a subagent's prompt or a continuation for a turn. The richer has it in the turn around it.
		default:
			slot := &Slot{versions: []version{v}}
			added, a.byHash[v.hash] = append(added, slot), slot
		}
	}
	a.slots, a.copies = interleave(a.slots, added, startOf), append(a.copies, c)
}

// wasRewoundUnseen reports whether an agent's index has a turn from the middle of a log that lacks it.
func (a *alignment) wasRewoundUnseen(v version) bool {
	return v.from.GetFidelity() == chroniclev1.Fidelity_FIDELITY_INDEX && slices.ContainsFunc(a.copies, func(log *chroniclev1.Copy) bool {
		hashes := log.GetTurnHashes()
		if log.GetFidelity() != chroniclev1.Fidelity_FIDELITY_LOG || log.GetMachine() != v.from.GetMachine() || len(hashes) == 0 {
			return false
		}
		from, to := a.byHash[hashes[0]], a.byHash[hashes[len(hashes)-1]]
		return from != nil && to != nil && startOf(from) < v.Start && v.Start < startOf(to)
	})
}

// markAbandoned marks the turns that a copy as rich as any has rewound, unless another went on from them.
func (a *alignment) markAbandoned(outlines Outlines) {
	decides := func(c *chroniclev1.Copy, slot *Slot) bool {
		return slot != nil && c.GetFidelity() >= slot.lead().from.GetFidelity()
	}
	rewound := map[*chroniclev1.Copy][]version{}
	for _, c := range a.copies {
		rewound[c] = a.withRewinds(outlines.versions(c))
		for _, v := range rewound[c] {
			if slot := a.byHash[v.hash]; v.abandoned && decides(c, slot) {
				slot.abandoned = true
			}
		}
	}
	var builtOn []*Slot
	for _, c := range a.copies {
		wentOn := false
		for _, v := range slices.Backward(rewound[c]) {
			if slot := a.byHash[v.hash]; !v.abandoned && decides(c, slot) {
				if wentOn = wentOn || !slot.abandoned; wentOn && slot.abandoned {
					builtOn = append(builtOn, slot)
				}
			}
		}
	}
	for _, slot := range builtOn {
		slot.abandoned = false
	}
}

// withRewinds marks those of a copy's turns that another log on its machine says were taken back.
func (a *alignment) withRewinds(turns []version) []version {
	for _, c := range a.copies {
		if c.GetRewind() == nil {
			continue
		}
		from, until := c.GetRewind().GetStartTime().AsTime().UnixMilli(), c.GetRewind().GetEndTime().AsTime().UnixMilli()
		for i, v := range turns {
			if v.from != c && v.from.GetSource() == c.GetSource() && v.from.GetMachine() == c.GetMachine() && from <= v.Start && v.Start < until {
				turns[i].abandoned = true
			}
		}
	}
	return turns
}
