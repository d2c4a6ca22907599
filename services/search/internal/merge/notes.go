package merge

import (
	"cmp"
	"slices"
	"sort"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// assignNotes gives each of the annotations' notes to the turn that was under way at its time.
func assignNotes(copies []*chroniclev1.Copy, slots []*Slot) {
	var notes []*chroniclev1.TurnNote
	for _, c := range copies {
		notes = append(notes, c.GetNotes()...)
	}
	if len(notes) == 0 {
		return
	}
	slots = slices.SortedStableFunc(slices.Values(slots), func(a, b *Slot) int { return cmp.Compare(startOf(a), startOf(b)) })
	for _, note := range notes {
		at := note.GetTurnTime().AsTime().UnixMilli()
		i := sort.Search(len(slots), func(i int) bool { return startOf(slots[i]) >= at })
		// The note may go by the clock of another source than the leading one.
		if i == len(slots) || startOf(slots[i]) > at+slack {
			i--
		}
		if i >= 0 {
			slots[i].notes = append(slots[i].notes, note)
		}
	}
}

// annotate returns a turn with what the notes add, and no hash. Without notes it returns the turn itself.
func annotate(turn *chroniclev1.Turn, notes []*chroniclev1.TurnNote) *chroniclev1.Turn {
	if len(notes) == 0 {
		return turn
	}
	turn = proto.CloneOf(turn)
	var noted refs.Set
	for _, note := range notes {
		noted.Add(note.GetRefs()...)
		turn.Repository, turn.Branch = cmp.Or(note.GetRepository(), turn.GetRepository()), cmp.Or(note.GetBranch(), turn.GetBranch())
		// A machine that has not seen the commit yet knows less than one that has.
		if note.GetGit() != nil && turn.GetGit().GetEdits() != chroniclev1.EditState_EDIT_STATE_COMMITTED {
			turn.Git = note.GetGit()
		}
	}
	var logged []*chroniclev1.Ref
	for _, ref := range turn.GetRefs() {
		// The log has a commit under the name that it had before it was amended or rebased.
		if ref.GetKind() == refs.Commit && slices.ContainsFunc(noted.List(), func(commit *chroniclev1.Ref) bool { return refs.IsCopy(ref.GetValue(), commit) }) {
			continue
		}
		// The clone knows when a pull request was merged. That the turn named it shows that it was open by then.
		if ref.GetKind() == refs.PullRequest && ref.GetCreateTime() == nil && noted.Get(ref) != nil {
			ref.CreateTime = turn.GetTime()
		}
		logged = append(logged, ref)
	}
	noted.Add(logged...)
	turn.Hash, turn.Refs = 0, noted.List()
	return turn
}
