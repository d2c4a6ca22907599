package laptop

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/chronicle/chronicle/client/git/tracker"
	"github.com/chronicle/chronicle/client/indexer"
	"github.com/chronicle/chronicle/internal/host"
)

// How long git gets before a query, and in a reindex.
var (
	beforeQuery = tracker.Options{Patience: 3 * time.Second}
	inReindex   = tracker.Options{Patience: 5 * time.Minute, Retry: true}
)

// Tracker knows what the agents wrote on this machine, and in which clones.
func (l *Laptop) Tracker() *tracker.Tracker { return l.tracker }

// readGit tells the store what the clones say came of each turn, and reports whether that changed anything.
// The history is of use without it, so a failure is only a warning.
func (l *Laptop) readGit(ctx context.Context, o tracker.Options) bool {
	lock := flock.New(filepath.Join(l.Settings.Home, "git.lock"))
	defer lock.Close()
	waiting, cancel := context.WithTimeout(ctx, o.Patience)
	defer cancel()
	if held, _ := lock.TryLockContext(waiting, 20*time.Millisecond); !held {
		return false // another process is at it
	}
	err := l.forgetDeleted(ctx)
	var report tracker.Report
	if err == nil {
		report, err = l.tracker.Update(ctx, o)
	}
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		report.Notices = append(report.Notices, "cannot link commits to sessions: "+Explain(err))
	}
	for _, notice := range report.Notices {
		if _, said := l.noticed.LoadOrStore(notice, true); !said {
			l.Warn("%s", notice)
		}
	}
	return report.Noted > 0
}

// forgetDeleted drops the fingerprints of the sessions that were deleted since it last ran, by whatever means.
func (l *Laptop) forgetDeleted(ctx context.Context) error {
	digest := indexer.StatDigest([]string{host.StorePath(l.Settings.Home) + ".deleted"})
	return l.tracker.KeepOnly(ctx, strconv.FormatUint(digest, 36), l.stored)
}
