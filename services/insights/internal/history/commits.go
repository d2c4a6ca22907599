package history

import (
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// A Cutoff is the end of a period, as of which a report speaks. The zero one is now, and so has all that is known.
type Cutoff struct{ time.Time }

// Includes reports whether something had happened by the cutoff. What has no time is taken to be as early as its turn.
func (c Cutoff) Includes(at *timestamppb.Timestamp) bool {
	return c.IsZero() || at == nil || at.AsTime().Before(c.Time)
}

// IsCommit reports whether a reference is to a commit that holds the work.
func IsCommit(ref *chroniclev1.Ref) bool { return ref.GetKind() == refs.Commit && ref.GetMade() }

// Committed reports whether any of a turn's work is in a commit, whoever made it.
func Committed(turn *chroniclev1.Turn) bool {
	return turn.GetGit().GetEdits() == chroniclev1.EditState_EDIT_STATE_COMMITTED ||
		slices.ContainsFunc(turn.GetRefs(), IsCommit) || slices.ContainsFunc(turn.GetToolCalls(), Commits)
}

// CountCommits returns how many commits held the work by the cutoff. Copies of one count once.
func (w *Work) CountCommits(by Cutoff) (count int) {
	seen := map[refs.Key]bool{}
	for _, step := range w.Steps {
		var known, printed, made int
		for _, ref := range step.Turn.GetRefs() {
			switch {
			case !IsCommit(ref):
			case ref.GetCreateTime() == nil:
				printed++
			default:
				known++
				if !seen[refs.KeyOf(ref)] && by.Includes(ref.GetCreateTime()) {
					seen[refs.KeyOf(ref)] = true
					count++
				}
			}
		}
		// Without the clone's word, the commands tell: one may print no SHA, and one that amends prints a second.
		for _, call := range step.Turn.GetToolCalls() {
			if amends := strings.Contains(call.GetCommand(), "--amend"); Commits(call) && amends {
				printed--
			} else if Commits(call) {
				made++
			}
		}
		if known > 0 {
			made = 0
		}
		count += max(printed, made)
	}
	return count
}
