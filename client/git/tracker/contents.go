package tracker

import (
	"context"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/chronicle/chronicle/client/git"
	"github.com/chronicle/chronicle/client/git/journal"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
)

const (
	// batchCommits is how many commits one run of git is asked about, and mostRuns how many of those go at once.
	batchCommits = 200
	mostRuns     = 4
)

// readPaths reads which files the commits change, where that is not known yet. It reports whether it read them all.
func (u *update) readPaths(ctx context.Context, commits []*journal.Commit) (bool, error) {
	unread := slices.DeleteFunc(slices.Clone(commits), func(c *journal.Commit) bool { return c.HasPaths || c.GetLanding().GetUnrelated() })
	return u.readContents(ctx, unread, func(clone git.Clone, batch map[string]*journal.Commit, done func(*journal.Commit)) error {
		return clone.Paths(u.gitTime, slices.Collect(maps.Keys(batch)), func(sha string, paths []string) {
			if commit := batch[sha]; commit != nil {
				for _, path := range paths[:min(len(paths), mostPaths)] {
					commit.Paths = append(commit.Paths, u.mask(path))
				}
				done(commit)
			}
		})
	}, func(commit *journal.Commit) { commit.HasPaths = true })
}

// mostPaths bounds what is kept of a commit that vendors or generates a tree.
const mostPaths = 5000

// readDiffs is like readPaths for the commits' lines.
func (u *update) readDiffs(ctx context.Context, commits []*journal.Commit) (bool, error) {
	unread := slices.DeleteFunc(slices.Clone(commits), func(c *journal.Commit) bool { return c.Diff != nil })
	return u.readContents(ctx, unread, func(clone git.Clone, batch map[string]*journal.Commit, done func(*journal.Commit)) error {
		return clone.Diffs(u.gitTime, slices.Collect(maps.Keys(batch)), func(sha string, files []git.FileDiff) {
			if commit := batch[sha]; commit != nil {
				commit.Diff = &storagev1.JournalDiff{}
				for _, file := range files[:min(len(files), mostPaths)] {
					commit.Diff.Files = append(commit.Diff.Files, &storagev1.JournalEdit{
						Path: u.mask(file.Path), Added: u.journal.Lines(file.Added), Removed: u.journal.Lines(file.Removed),
					})
				}
				done(commit)
			}
		})
	}, func(commit *journal.Commit) {
		if commit.Diff == nil {
			commit.Diff = &storagev1.JournalDiff{}
		}
	})
}

// A contentReader asks a clone about a batch of commits, and calls done with each as it is filled in.
type contentReader func(clone git.Clone, batch map[string]*journal.Commit, done func(*journal.Commit)) error

// readContents reads commits in batches, the latest first, and stores what it got even if time runs out.
// markRead is called with each commit that need not be asked about again.
func (u *update) readContents(ctx context.Context, commits []*journal.Commit, read contentReader, markRead func(*journal.Commit)) (whole bool, err error) {
	whole = true
	byClone := map[*journal.Clone][]*journal.Commit{}
	for _, commit := range slices.Backward(commits) {
		if clone := u.cloneWith(commit); clone != nil {
			byClone[clone] = append(byClone[clone], commit)
		}
	}
	var mu sync.Mutex
	finished, failures := map[*journal.Commit]bool{}, map[*journal.Clone]error{}
	done := func(commit *journal.Commit) {
		mu.Lock()
		defer mu.Unlock()
		markRead(commit)
		finished[commit] = true
	}
	var runs errgroup.Group
	runs.SetLimit(min(runtime.GOMAXPROCS(0), mostRuns))
	for clone, commits := range byClone {
		for chunk := range slices.Chunk(commits, batchCommits) {
			runs.Go(func() error {
				batch := map[string]*journal.Commit{}
				for _, commit := range chunk {
					batch[commit.GetSha()] = commit
				}
				if err := read(clone.Clone, batch, done); err != nil {
					mu.Lock()
					defer mu.Unlock()
					failures[clone] = err
					return nil // the other clones go on
				}
				for _, commit := range chunk { // git says nothing of one that it has since thrown away
					done(commit)
				}
				return nil
			})
		}
	}
	_ = runs.Wait() // no run returns an error
	for clone, cause := range failures {
		// A long history that is coming along needs only more turns at it.
		if whole = false; u.gitTime.Err() != nil && (len(finished) > 0 || u.progressed) {
			u.notice("still reading the history of %s, so some commits are missing; `chronicle reindex` finishes it", folderOf(clone))
		} else if err := u.giveUp(ctx, clone, cause); err != nil {
			return false, err
		}
	}
	u.progressed = u.progressed || len(finished) > 0
	return whole, u.journal.PutCommits(ctx, slices.Collect(maps.Keys(finished)), math.MaxInt64)
}

// cloneWith returns a clone to ask about a commit: the one that listed it or, if that is gone, another of its project.
func (u *update) cloneWith(commit *journal.Commit) (found *journal.Clone) {
	for _, clone := range u.readable {
		if clone.Dir == commit.Clone || found == nil && clone.Project == commit.GetProject() {
			found = clone
		}
	}
	return found
}
