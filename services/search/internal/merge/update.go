package merge

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// Update returns what a stored copy becomes when its log is uploaded again. It changes neither.
//
// A stored turn outlives its log, so an upload that is shorter or starts elsewhere removes nothing. If
// it shares a turn with the stored copy and goes on differently from there, the log was rewound, and
// the stored turns after that one are marked as abandoned.
//
// Only the turns that one of the two lacks need more of an outline than their start.
func Update(stored, upload *chroniclev1.Copy, outlines Outlines) *chroniclev1.Copy {
	u := update{older: stored, newer: upload, oneLog: true, mayRewind: true}
	if isBehind(upload, stored, outlines) {
		u.older, u.newer, u.mayRewind = upload, stored, false
	}
	c := u.apply(outlines)
	c.Log = upload.GetLog()
	return c
}

// isBehind reports whether an upload is the older state: a log that was cut short, a backup, or a copy that another machine saved.
func isBehind(upload, stored *chroniclev1.Copy, outlines Outlines) bool {
	reader, end := cmp.Compare(upload.GetReaderVersion(), stored.GetReaderVersion()), compareEnds(upload, stored)
	if reader != 0 || end >= 0 {
		return reader < 0 && end <= 0
	}
	// A log that ends in a new turn has gone on, whatever its clock says.
	now := outlines.versions(upload)
	return !goesOn(now, pair(outlines.versions(stored), now, true))
}

// goesOn reports whether a log ends in a turn that is new.
func goesOn(now []version, pairs []int) bool {
	for j, v := range slices.Backward(now) {
		if v.inLog() {
			return pairs[j] == unpaired
		}
	}
	return false
}

// Combine returns one copy, under the name of the first, that has all that two copies of one source have.
func Combine(a, b *chroniclev1.Copy, outlines Outlines) *chroniclev1.Copy {
	u := update{older: a, newer: b}
	if compareEnds(b, a) < 0 {
		u.older, u.newer = b, a
	}
	c := u.apply(outlines)
	var known refs.Set
	known.Add(slices.Concat(a.GetSession().GetRefs(), b.GetSession().GetRefs())...)
	c.Session.Refs, c.Machine, c.Log = first(known.List()), a.GetMachine(), a.GetLog()
	// Of several notes on a turn, those of the newer copy are enough.
	noted := map[int64]bool{}
	for _, note := range c.GetNotes() {
		noted[note.GetTurnTime().AsTime().UnixMilli()] = true
	}
	for _, note := range u.older.GetNotes() {
		if !noted[note.GetTurnTime().AsTime().UnixMilli()] {
			c.Notes = append(c.Notes, note)
		}
	}
	return c
}

func compareEnds(a, b *chroniclev1.Copy) int {
	return a.GetSession().GetEndTime().AsTime().Compare(b.GetSession().GetEndTime().AsTime())
}

// An update joins two states of a copy.
type update struct {
	older, newer      *chroniclev1.Copy
	oneLog, mayRewind bool
}

func (u update) apply(outlines Outlines) *chroniclev1.Copy {
	before, now := outlines.versions(u.older), outlines.versions(u.newer)
	pairs := pair(before, now, u.oneLog)
	outlived, cutOff := u.outlived(before, now, pairs)
	for j, i := range pairs {
		if i == unpaired {
			continue
		}
		if u.saysLess(now[j], before[i], outlived) {
			now[j].hash = before[i].hash
		}
		now[j].abandoned = now[j].abandoned || !u.oneLog && before[i].abandoned
	}

	c := proto.CloneOf(u.newer)
	c.TurnHashes, c.AbandonedTurnHashes, c.DetachedTurnHashes = nil, nil, nil
	for _, v := range interleave(outlived, append(now, cutOff...), func(v version) int64 { return v.Start }) {
		if c.TurnHashes = append(c.TurnHashes, v.hash); v.abandoned {
			c.AbandonedTurnHashes = append(c.AbandonedTurnHashes, v.hash)
		} else if v.detached {
			c.DetachedTurnHashes = append(c.DetachedTurnHashes, v.hash)
		}
	}
	u.describe(c, len(outlived)+len(cutOff) > 0)
	c.Repositories = union(slices.Concat(repositoriesOf(u.older, before), c.GetRepositories()))
	c.Folders = union(slices.Concat(u.older.GetFolders(), c.GetFolders(), []string{u.older.GetSession().GetCwd()}))
	// What came from the older state must still go through the newer secret filter.
	if u.older.GetFilterVersion() != c.GetFilterVersion() {
		c.FilterVersion = MixedVersions
	}
	return c
}

// MixedVersions is the filter version of something whose texts went through different filters.
const MixedVersions = "mixed"

// outlived returns the turns that only the older state has. Those that were cut off the end of the log
// are apart, as a rewind may yet follow. The others are abandoned if one did, and otherwise detached.
func (u update) outlived(before, now []version, pairs []int) (others, cutOff []version) {
	paired, lastShared := make([]bool, len(before)), unpaired
	for j, i := range pairs {
		if i == unpaired {
			continue
		}
		if paired[i] = true; now[j].inLog() && !before[i].detached {
			lastShared = max(lastShared, i)
		}
	}
	line, rewound := newTimeline(now), goesOn(now, pairs)
	for i, v := range before {
		switch atEnd := u.mayRewind && lastShared != unpaired && i > lastShared && v.inLog(); {
		case paired[i] || !v.abandoned && u.isNoLongerATurn(v, line):
		case atEnd && !rewound:
			cutOff = append(cutOff, v)
		default:
			v.abandoned, v.detached = v.abandoned || atEnd, true
			others = append(others, v)
		}
	}
	return others, cutOff
}

// isNoLongerATurn reports whether a newer reader has seen a turn in the log, and made it part of
// another or left it out as empty. In telemetry, a span that arrives late can join two turns too.
func (u update) isNoLongerATurn(v version, now timeline) bool {
	redivided := u.newer.GetReaderVersion() > u.older.GetReaderVersion() || u.newer.GetFidelity() == chroniclev1.Fidelity_FIDELITY_TELEMETRY
	if !u.oneLog || !redivided {
		return false
	}
	log := u.newer.GetSession()
	inLog := log.GetStartTime().AsTime().UnixMilli() <= v.Start && v.end <= log.GetEndTime().AsTime().UnixMilli()
	return inLog && v.items == 0 || slices.ContainsFunc(now.around(v), func(i int) bool { return now.turns[i].covers(v) })
}

func (v version) covers(other version) bool { return v.Start <= other.Start && other.end <= v.end }

// saysLess reports whether a turn was read from a log that had lost some of it.
func (u update) saysLess(now, before version, outlived []version) bool {
	sameReader := u.newer.GetReaderVersion() == u.older.GetReaderVersion()
	switch {
	case now.hash == before.hash:
		return false
	case now.end > before.end:
		// If the next prompt's line was damaged, this turn has taken on work that the next one still has.
		next, _ := slices.BinarySearchFunc(outlived, before.end, func(v version, at int64) int { return cmp.Compare(v.Start, at) })
		return next < len(outlived) && now.covers(outlived[next]) && now.end <= u.older.GetSession().GetEndTime().AsTime().UnixMilli()
	case before.metered && !now.metered:
		return true
	case sameReader:
		return now.end < before.end || now.exact < before.exact || now.items < before.items && now.tokens <= before.tokens
	}
	return now.end < before.end && (now.tokens < before.tokens || now.items < before.items)
}

// describe gives a copy what only its older state says of the session.
func (u update) describe(c *chroniclev1.Copy, hasOlderTurns bool) {
	s, older := c.GetSession(), u.older.GetSession()
	if hasOlderTurns {
		fillMissing(s, older, computedFields)
		c.Root = cmp.Or(c.GetRoot(), u.older.GetRoot())
		if !untimed(u.older) || !untimed(u.newer) {
			s.StartTime, s.EndTime = earlier(s.GetStartTime(), older.GetStartTime()), later(s.GetEndTime(), older.GetEndTime())
		}
	}
	c.Rewind = cmp.Or(c.GetRewind(), u.older.GetRewind())
}

// repositoriesOf lists every repository that a copy names as a place of its work. Some may be empty or repeated.
func repositoriesOf(c *chroniclev1.Copy, turns []version) []string {
	all := append(slices.Clone(c.GetRepositories()), c.GetSession().GetRepository())
	for _, v := range turns {
		all = append(all, v.Repository)
	}
	return all
}

// union returns the distinct names in order, as many as a copy may list.
func union(names []string) []string {
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	return names[:min(len(names), limits.TurnItems)]
}
