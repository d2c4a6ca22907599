package blame

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/grpc"

	"github.com/chronicle/chronicle/client/git"
	"github.com/chronicle/chronicle/client/git/link"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/linehash"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// A writer is a turn that wrote a line.
type writer struct {
	// owner is empty for a session whose lines this machine knows.
	owner, session string
	// start is when the turn began, in Unix milliseconds. It is zero if only the commit shows that the session wrote the line.
	start int64
}

// candidates is what some sessions wrote, that a line may have come from.
type candidates struct {
	// byLine has the last turn to write each line, by its fingerprint.
	byLine map[uint64]writer
	// throughCommit has the sessions whose lines this machine does not know.
	throughCommit []*chroniclev1.Session
}

// add takes the lines that sessions wrote to a file, under any of its names, by a time. A long line may come from another file.
func (c *candidates) add(sessions []*storagev1.JournalSession, by int64, names ...string) {
	type written struct {
		writer
		time int64
		here bool
	}
	best := map[uint64]written{}
	for _, session := range sessions {
		for _, turn := range session.GetTurns() {
			for _, edit := range turn.GetEdits() {
				w := written{writer{session: session.GetId(), start: turn.GetStart()}, edit.GetTime(), slices.ContainsFunc(names, func(name string) bool { return link.SameFile(edit, name) })}
				for _, line := range edit.GetAdded() {
					old := best[line]
					if w.time <= by && (w.here || linehash.Weight(line) == linehash.Long) && (w.here && !old.here || w.here == old.here && w.time >= old.time) {
						best[line] = w
					}
				}
			}
		}
	}
	c.byLine = make(map[uint64]writer, len(best))
	for line, w := range best {
		c.byLine[line] = w.writer
	}
}

// ofCommit returns the candidates for a commit's lines: the sessions whose work it holds.
func (r *run) ofCommit(ctx context.Context, origin *git.Origin) (*candidates, error) {
	const clockSlack = 2000
	local, err := sessionsOf(ctx, r.Local, origin.SHA, "")
	if err != nil {
		return nil, err
	}
	var recorded []*storagev1.JournalSession
	known := map[string]bool{}
	for _, session := range local {
		if r.journal == nil {
			break
		}
		own, err := r.journal.Session(ctx, session.GetId())
		if err != nil {
			return nil, err
		} else if knowsLines(own) {
			recorded, known[own.GetId()] = append(recorded, own), true
		}
	}
	c := &candidates{}
	c.add(recorded, origin.CommitTime.UnixMilli()+clockSlack, origin.Path, r.file.path)
	others, err := sessionsOf(ctx, r.History, origin.SHA, r.Scope)
	c.throughCommit = slices.DeleteFunc(others, func(session *chroniclev1.Session) bool { return known[session.GetId()] })
	return c, err
}

// sessionsOf returns the sessions in a store whose work a commit holds.
func sessionsOf(ctx context.Context, store grpc.ClientConnInterface, sha, scope string) (sessions []*chroniclev1.Session, err error) {
	const most = 30
	found, err := chroniclev1.NewSearchServiceClient(store).Search(ctx, &chroniclev1.SearchRequest{Query: "commit " + sha, Scope: scope, Limit: most})
	for _, hit := range found.GetHits() {
		if slices.ContainsFunc(hit.GetSession().GetRefs(), func(ref *chroniclev1.Ref) bool { return holds(ref, sha) }) {
			sessions = append(sessions, hit.GetSession())
		}
	}
	return sessions, err
}

// holds reports whether a reference is to a commit with the session's work that has a SHA, or a copy with it.
func holds(ref *chroniclev1.Ref, sha string) bool {
	return ref.GetKind() == refs.Commit && ref.GetMade() && (strings.HasPrefix(sha, ref.GetValue()) || refs.IsCopy(sha, ref))
}

func knowsLines(session *storagev1.JournalSession) bool {
	return slices.ContainsFunc(session.GetTurns(), func(turn *storagev1.JournalTurn) bool {
		return slices.ContainsFunc(turn.GetEdits(), func(edit *storagev1.JournalEdit) bool { return len(edit.GetAdded()) > 0 })
	})
}

// ofWorkingTree returns the candidates for the lines that are not committed: the recent edits to the file in this repository.
func (r *run) ofWorkingTree(ctx context.Context) (*candidates, error) {
	c := &candidates{}
	if r.journal == nil {
		return c, nil
	}
	sessions, err := r.journal.Editing(ctx, r.Now.UnixMilli()-link.Horizon)
	project := strings.ToLower(r.file.Repository)
	for _, session := range sessions {
		for _, turn := range session.GetTurns() {
			turn.Edits = slices.DeleteFunc(turn.GetEdits(), func(edit *storagev1.JournalEdit) bool {
				return !link.SameFile(edit, r.file.path) || edit.GetProject() != project && edit.GetProject() != r.file.CommonDir
			})
		}
	}
	c.add(sessions, r.Now.UnixMilli(), r.file.path)
	return c, err
}
