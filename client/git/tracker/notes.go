package tracker

import (
	"context"
	"math"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/git/journal"
	"github.com/chronicle/chronicle/client/git/link"
	"github.com/chronicle/chronicle/client/indexer"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// note makes new notes for the sessions whose own are out of date. It takes two months of them at a time, the
// latest first, so that memory does not grow with the history and today's work does not wait for last year's.
func (u *update) note(ctx context.Context) error {
	statuses, err := u.journal.Unsettled(ctx)
	if err != nil {
		return err
	}
	statuses = slices.DeleteFunc(statuses, func(s *journal.Status) bool { return !s.Outdated && indexer.StatDigest(s.Watched) == s.WatchedDigest })
	for len(statuses) > 0 {
		n := 1
		for n < len(statuses) && statuses[n].End > statuses[0].End-2*link.Horizon {
			n++
		}
		whole, err := u.notePeriod(ctx, statuses[:n])
		if statuses = statuses[n:]; err != nil || !whole && u.gitTime.Err() != nil {
			return err
		}
	}
	return nil
}

// notePeriod reports whether git gave all that it was asked for.
func (u *update) notePeriod(ctx context.Context, statuses []*journal.Status) (whole bool, err error) {
	from, to := int64(math.MaxInt64), int64(0)
	for _, s := range statuses {
		from, to = min(from, s.Start), max(to, s.End)
	}
	// Other sessions may have written the same lines, and a commit may be merged long after it was made.
	sessions, err := u.journal.Sessions(ctx, from-link.Horizon, to+link.Horizon)
	if err != nil {
		return false, err
	}
	commits, err := u.journal.Commits(ctx, from-link.Horizon, to+2*link.Horizon)
	if err != nil {
		return false, err
	}
	links, whole, err := u.link(ctx, sessions, commits)
	if err != nil {
		return false, err
	}
	var loose []*storagev1.JournalEdit
	for _, s := range statuses {
		loose = append(loose, links.Loose(s.ID)...)
	}
	// While some commits are unread, an edit that seems to be in none may well be in one.
	var inTree link.InTree
	if whole {
		if inTree, whole, err = u.inspect(ctx, loose); err != nil {
			return false, err
		}
	}
	agents := map[string]string{}
	for _, session := range sessions {
		agents[session.GetId()] = session.GetAgent()
	}
	var uploads []*chroniclev1.Upload
	for _, s := range statuses {
		s.Outdated, s.Watched = !whole, u.watched(links.Loose(s.ID), inTree)
		s.WatchedDigest = indexer.StatDigest(s.Watched)
		annotation := u.annotation(s.ID, agents[s.ID], links.Notes(s.ID, inTree))
		if digest := digestOf(annotation); digest != s.Digest {
			s.Digest, uploads = digest, append(uploads, &chroniclev1.Upload{Copy: annotation})
		}
	}
	if err := u.upload(ctx, uploads); err != nil {
		return false, err
	}
	return whole, u.journal.SetStatus(ctx, statuses)
}

// link reads as much of the commits as the sessions call for, and links the two.
func (u *update) link(ctx context.Context, sessions []*storagev1.JournalSession, commits []*journal.Commit) (*link.Links, bool, error) {
	projects := map[string]link.Project{}
	var user []uint64
	u.readable = nil
	for _, clone := range u.clones {
		if known, ok := projects[clone.Project]; !ok || known.Upstream.Repository == "" && clone.Remote.Repository != "" {
			projects[clone.Project] = link.Project{Remote: clone.Remote, Upstream: clone.Upstream}
		}
		if user = append(user, clone.Identity...); clone.Problem == "" && isFolder(clone.Dir) {
			u.readable = append(u.readable, clone)
		}
	}
	allPaths, err := u.readPaths(ctx, commits)
	if err != nil {
		return nil, false, err
	}
	allDiffs, err := u.readDiffs(ctx, link.Wanted(sessions, commits, user))
	return link.Find(sessions, commits, projects, user), allPaths && allDiffs && !u.skipped, err
}

// watched returns the files whose change could alter what was found of some edits: those that are uncommitted,
// and those that may yet come back from a stash.
func (u *update) watched(edits []*storagev1.JournalEdit, inTree link.InTree) (paths []string) {
	for _, edit := range edits {
		if inTree[edit] == link.Uncommitted || edit.GetTime() > u.Now().UnixMilli()-link.Horizon/4 {
			paths = append(paths, filepath.Join(edit.GetRoot(), edit.GetPath()))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (u *update) annotation(id, agent string, notes []*chroniclev1.TurnNote) *chroniclev1.Copy {
	session := &chroniclev1.Session{Id: id, Agent: agent}
	// This names the repository of a session whose folder was gone before its log was read.
	for _, note := range notes {
		if i := slices.IndexFunc(note.GetRefs(), func(ref *chroniclev1.Ref) bool { return ref.GetRepository() == note.GetRepository() }); i >= 0 {
			session.Repository, session.RepositoryHost = note.GetRepository(), note.GetRefs()[i].GetHost()
		}
	}
	return &chroniclev1.Copy{Source: Source, Machine: u.MachineID, Fidelity: chroniclev1.Fidelity_FIDELITY_ANNOTATION, Session: session, Notes: notes}
}

// digestOf is zero for an annotation that says nothing, which is as good as none.
func digestOf(annotation *chroniclev1.Copy) uint64 {
	if len(annotation.GetNotes()) == 0 {
		return 0
	}
	encoded, _ := proto.Marshal(annotation) // its texts were all made valid
	return xxhash.Sum64(encoded) | 1
}

func (u *update) upload(ctx context.Context, uploads []*chroniclev1.Upload) error {
	for len(uploads) > 0 {
		n, size := 0, 0
		for n < min(len(uploads), limits.BatchUploads) && size < limits.PageBytes {
			n, size = n+1, size+proto.Size(uploads[n])
		}
		if _, err := u.Ingest.UploadSessions(ctx, &chroniclev1.UploadSessionsRequest{Uploads: uploads[:n]}); err != nil {
			return err
		}
		uploads, u.Noted = uploads[n:], u.Noted+n
	}
	return nil
}
