package tracker

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/git"
	"github.com/chronicle/chronicle/client/git/gitrepo"
	"github.com/chronicle/chronicle/client/git/journal"
	"github.com/chronicle/chronicle/client/git/link"
	"github.com/chronicle/chronicle/client/indexer"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
)

const (
	// before is how much of the history from before the first turn is read. An amended commit may be that old.
	before = 24 * time.Hour
	// rest is how long a clone that could not be read is left alone, so that it does not slow every command.
	rest = 5 * time.Minute
)

// readClones reads what is new in the clones whose refs have changed.
func (u *update) readClones(ctx context.Context) error {
	byProject := map[string][]*journal.Clone{}
	for _, clone := range u.clones {
		byProject[clone.Project] = append(byProject[clone.Project], clone)
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		if err := u.readProject(ctx, project, byProject[project]); err != nil {
			return err
		}
	}
	return nil
}

// A look is the reading of one project's clones.
type look struct {
	*update
	project string
	since   int64
	graph   link.Graph
	changed map[*journal.Commit]bool
}

func (u *update) readProject(ctx context.Context, project string, clones []*journal.Clone) error {
	l := &look{update: u, project: project, since: math.MaxInt64, graph: link.Graph{}, changed: map[*journal.Commit]bool{}}
	digests := map[*journal.Clone]uint64{}
	for _, clone := range clones {
		l.since = min(l.since, clone.FirstUsed-before.Milliseconds())
	}
	for _, clone := range clones {
		if digest := indexer.StatDigest(clone.RefFiles()); u.usable(clone) && (digest != clone.RefsDigest || l.widens(clone)) {
			digests[clone] = digest
		}
	}
	if len(digests) == 0 {
		return nil
	}
	commits, err := u.journal.Graph(ctx, project)
	if err != nil {
		return err
	}
	for _, commit := range commits {
		l.graph[commit.GetSha()] = commit
	}
	refs := map[*journal.Clone][]git.Ref{}
	// While a clone could not be read, notes were made without it.
	recovered := false
	for _, clone := range clones {
		if refs[clone], err = u.journal.Refs(ctx, clone); err != nil {
			return err
		}
		if digests[clone] == 0 || u.gitTime.Err() != nil {
			u.skipped = u.skipped || digests[clone] != 0
			delete(digests, clone)
			continue
		}
		troubled := clone.Problem != ""
		current, err := l.read(clone, refs[clone])
		if err != nil {
			delete(digests, clone)
			if err := u.giveUp(ctx, clone, err); err != nil {
				return err
			}
			continue
		}
		refs[clone], clone.RefsDigest = append([]git.Ref{}, current...), digests[clone]
		recovered = recovered || troubled
	}
	if recovered {
		if err := u.journal.OutdateAll(ctx); err != nil {
			return err
		}
	}
	// The commits go first. If the looks are then lost, they are only taken again.
	if err := l.land(ctx, slices.Concat(slices.Collect(maps.Values(refs))...)); err != nil {
		return err
	}
	for clone := range digests {
		if err := u.journal.SetLook(ctx, clone, refs[clone]); err != nil {
			return err
		}
	}
	return nil
}

// widens reports whether commits are wanted that the last look at a clone did not list.
func (l *look) widens(clone *journal.Clone) bool {
	return l.since < clone.Since || clone.Look.Project != l.project
}

// usable reports whether a clone is there to be read. It repeats the notice of one that is being left alone.
func (u *update) usable(clone *journal.Clone) bool {
	if !isFolder(clone.Dir) {
		return false
	}
	if clone.Problem != "" && !u.Retry && u.Now().Before(clone.Retry) {
		u.notice("%s", clone.Problem)
		return false
	}
	return true
}

// giveUp leaves a clone alone for a while.
func (u *update) giveUp(ctx context.Context, clone *journal.Clone, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	switch {
	case errors.Is(cause, git.ErrMissing):
		clone.Problem = "git is not installed, so only the commits that the logs show are known"
	case errors.Is(cause, context.DeadlineExceeded):
		clone.Problem = "git is slow in " + folderOf(clone) + ", so its latest commits may be missing; `chronicle reindex` waits longer"
	default:
		clone.Problem = u.mask(limits.Cut("git cannot read "+folderOf(clone)+", so its latest commits may be missing: "+cause.Error(), limits.Path))
	}
	clone.Retry, clone.RefsDigest = u.Now().Add(rest), 0
	u.notice("%s", clone.Problem)
	return u.journal.SetLook(ctx, clone, nil)
}

func folderOf(clone *journal.Clone) string {
	return strings.TrimSuffix(clone.Dir, string(filepath.Separator)+".git")
}

// read adds to the graph what a clone has gained since it had the old refs, and returns those that it has now.
func (l *look) read(clone *journal.Clone, old []git.Ref) ([]git.Ref, error) {
	refs, err := clone.Refs(l.gitTime)
	if err != nil {
		return nil, err
	}
	user, err := clone.User(l.gitTime)
	if err != nil {
		return nil, err
	}
	reflogs, shallow := clone.Reflogs(), clone.Shallow()
	var wanted, known []string
	for i, ref := range refs {
		wanted, refs[i].Name, refs[i].Target = append(wanted, ref.SHA), l.mask(ref.Name), l.mask(ref.Target)
	}
	for _, made := range reflogs.Made {
		if l.graph[made.SHA] == nil && made.Time.UnixMilli() >= l.since {
			wanted = append(wanted, made.SHA)
		}
	}
	if !l.widens(clone) && slices.Equal(shallow, clone.Boundary) {
		for _, ref := range old {
			known = append(known, ref.SHA)
		}
	}
	err = clone.Commits(l.gitTime, wanted, known, time.UnixMilli(l.since), func(commit git.Commit) {
		if slices.Contains(shallow, commit.SHA) {
			l.notice("%s is a shallow clone, so its commits from before %s are missing", folderOf(clone), commit.CommitTime.Format(time.DateOnly))
		} else if l.graph[commit.SHA] == nil {
			l.add(clone, commit)
		}
	})
	if err != nil {
		return nil, err
	}
	l.learn(reflogs, refs)
	remote, upstream := gitrepo.Remotes(clone.Dir)
	clone.Look = journal.Look{Since: l.since, Project: l.project, Remote: remote, Upstream: upstream, Boundary: shallow}
	for _, name := range user {
		clone.Identity = append(clone.Identity, l.journal.Text(name))
	}
	return refs, nil
}

func (l *look) add(clone *journal.Clone, c git.Commit) {
	line := func(text string) string {
		return limits.Cut(l.mask(limits.CutWithLookAhead(text, limits.Line)), limits.Line)
	}
	commit := &journal.Commit{Clone: clone.Dir, JournalCommit: &storagev1.JournalCommit{
		Sha: c.SHA, Project: l.project, Parents: c.Parents, Author: []uint64{l.journal.Text(c.Email), l.journal.Text(c.Name)},
		AuthorTime: c.AuthorTime.UnixMilli(), CommitTime: c.CommitTime.UnixMilli(),
		Subject: line(c.Subject), SubjectFingerprint: l.journal.Text(c.Subject), Merges: link.ParseMerge(c.Subject, c.Body),
	}}
	if merges := commit.GetMerges(); merges != nil {
		merges.Title, merges.Branch = line(merges.GetTitle()), line(merges.GetBranch())
	}
	l.graph[c.SHA], l.changed[commit] = commit, true
}

// learn keeps what the reflogs and the remotes' refs say of commits, which git forgets when a branch is deleted.
func (l *look) learn(reflogs git.Reflogs, refs []git.Ref) {
	for _, made := range reflogs.Made {
		if commit := l.graph[made.SHA]; commit != nil && commit.GetReflogBranch() == "" && made.Branch != "" {
			commit.ReflogBranch, l.changed[commit] = l.mask(made.Branch), true
		}
	}
	sightings := reflogs.Remote
	slices.SortStableFunc(sightings, func(a, b git.Move) int { return a.Time.Compare(b.Time) })
	for _, ref := range refs {
		if strings.HasPrefix(ref.Name, "refs/remotes/") {
			sightings = append(sightings, git.Move{SHA: ref.SHA, Time: l.Now()})
		}
	}
	for _, seen := range sightings {
		l.graph.Walk(seen.SHA, func(commit *journal.Commit) bool {
			earlier := seen.Time.UnixMilli() < cmp.Or(commit.GetPushTime(), math.MaxInt64)
			if earlier {
				commit.PushTime, l.changed[commit] = seen.Time.UnixMilli(), true
			}
			return earlier
		})
	}
}

// land works out where the commits stand, and stores those that are new or have moved.
func (l *look) land(ctx context.Context, refs []git.Ref) error {
	for sha, landing := range l.graph.Land(refs) {
		if commit := l.graph[sha]; !proto.Equal(landing, commit.GetLanding()) {
			commit.Landing, l.changed[commit] = landing, true
		}
	}
	earliest := int64(math.MaxInt64)
	for commit := range l.changed {
		earliest = min(earliest, commit.GetAuthorTime())
	}
	return l.journal.PutCommits(ctx, slices.Collect(maps.Keys(l.changed)), earliest-link.Horizon)
}
