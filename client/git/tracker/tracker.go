// Package tracker tells the store what came of each turn in git. It records what agents write as their logs
// are read, reads what is new in the clones that they worked in, and uploads what package link makes of the two.
package tracker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/chronicle/chronicle/client/git/journal"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/redact"
)

// Source names the annotations that a tracker uploads.
const Source = "git"

// A Tracker works for one store. Only one Update may run on a home folder at a time.
type Tracker struct {
	// Home is the folder of the journal.
	Home string
	// StoreID identifies the store. When it changes, every note is sent again.
	StoreID string
	// MachineID names this machine's copies.
	MachineID string
	Ingest    chroniclev1.IngestServiceClient
	// Secrets masks the paths, branches and subjects that the journal keeps.
	Secrets *redact.Filter
	Now     func() time.Time
	// Warn tells the person that the journal was damaged.
	Warn func(format string, args ...any)
}

// A Report says what an Update did.
type Report struct {
	// Noted is the number of sessions whose notes changed.
	Noted int
	// Notices say what could not be read. Whatever is said of those clones then goes by what was known before.
	Notices []string
}

// An update is one run of Update.
type update struct {
	*Tracker
	Options
	journal *journal.Journal
	clones  []*journal.Clone
	// gitTime ends when git has had all the time that it gets.
	gitTime context.Context
	// readable has the clones that are there and in order.
	readable []*journal.Clone
	// progressed is true once git has given the contents of any commit, and skipped if time ran out before a clone's turn.
	progressed, skipped bool
	Report
}

// Options qualifies an Update.
type Options struct {
	// Patience is the most time that git gets. What it does not finish is left for the next Update.
	Patience time.Duration
	// Retry reads even the clones that could not be read a moment ago.
	Retry bool
}

// Update brings the notes in the store up to date. A clone that cannot be read is a notice and not an error.
func (t *Tracker) Update(ctx context.Context, o Options) (Report, error) {
	u := &update{Tracker: t, Options: o}
	err := t.with(ctx, func(j *journal.Journal) (err error) {
		var cancel context.CancelFunc
		u.gitTime, cancel = context.WithTimeout(ctx, o.Patience)
		defer cancel()
		u.journal = j
		if u.clones, err = j.Clones(ctx); err != nil || len(u.clones) == 0 {
			return err
		}
		if err := u.followStore(ctx); err != nil {
			return err
		}
		if err := u.readClones(ctx); err != nil {
			return err
		}
		return u.note(ctx)
	})
	return u.Report, err
}

// with runs work on the journal, unless there is none.
func (t *Tracker) with(ctx context.Context, work func(*journal.Journal) error) error {
	if !journal.Exists(t.Home) {
		return nil
	}
	j, err := journal.Open(ctx, t.Home)
	if err == nil {
		err = errors.Join(work(j), j.Close())
	}
	return t.discardIfDamaged(err)
}

// discardIfDamaged discards a journal that an error shows to be damaged, so that the rest of the history still works.
// It returns any other error.
func (t *Tracker) discardIfDamaged(err error) error {
	if !journal.Damaged(err) {
		return err
	}
	t.Warn("%s was damaged, and is started anew; `chronicle reindex --force` fills it from the logs that are left", journal.Path(t.Home))
	return os.Remove(journal.Path(t.Home))
}

func (u *update) followStore(ctx context.Context) error {
	if id, err := u.journal.Fact(ctx, "store"); err != nil || id == u.StoreID {
		return err
	}
	if err := u.journal.ResendAll(ctx); err != nil {
		return err
	}
	return u.journal.SetFact(ctx, "store", u.StoreID)
}

func (u *update) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(u.Notices, text) {
		u.Notices = append(u.Notices, text)
	}
}

func (t *Tracker) mask(text string) string {
	masked, _ := t.Secrets.Redact(text)
	return masked
}

// KeepOnly forgets every session but those that stored reports as being in the store. It asks only if the
// digest differs from the last one given, or is empty.
func (t *Tracker) KeepOnly(ctx context.Context, digest string, stored func(context.Context) (map[string]bool, error)) error {
	return t.with(ctx, func(j *journal.Journal) error {
		if last, err := j.Fact(ctx, "removals"); err != nil || digest != "" && digest == last {
			return err
		}
		// A session is in the store before it is in the journal, so this order never forgets a new one.
		ids, err := j.SessionIDs(ctx)
		if err != nil {
			return err
		}
		kept, err := stored(ctx)
		if err != nil {
			return err
		}
		if err := j.Forget(ctx, slices.DeleteFunc(ids, func(id string) bool { return kept[id] })); err != nil || digest == "" {
			return err
		}
		return j.SetFact(ctx, "removals", digest)
	})
}

// RefFolders returns the folders of which one changes when a commit is made, pushed or fetched in a known clone.
func (t *Tracker) RefFolders(ctx context.Context) (folders []string) {
	_ = t.with(ctx, func(j *journal.Journal) error { // Update says what is wrong with a journal
		clones, err := j.Clones(ctx)
		for _, clone := range clones {
			folders = append(folders, slices.DeleteFunc(clone.RefFiles(), func(path string) bool { return !isFolder(path) })...)
		}
		return err
	})
	return folders
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
