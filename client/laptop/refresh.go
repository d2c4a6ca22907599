package laptop

import (
	"context"
	"errors"
	"time"

	"github.com/chronicle/chronicle/client/indexer"
	"github.com/chronicle/chronicle/client/sync"
)

// Refresh imports what is new in the logs.
func (l *Laptop) Refresh(ctx context.Context) (report indexer.Report, err error) {
	err = locked(ctx, l.Settings.Home, "import", func() (err error) {
		report, err = l.refresh(ctx, indexer.Options{})
		return err
	})
	return report, err
}

func (l *Laptop) refresh(ctx context.Context, o indexer.Options) (indexer.Report, error) {
	masked, err := l.services.Refilter(ctx)
	if err != nil {
		return indexer.Report{}, err
	}
	o.Progress = l.progress("Reading logs")
	report, err := l.indexer.Run(ctx, o)
	report.Masked += masked
	return report, err
}

// ErrNoServer is the cause when something needs an account and there is none.
var ErrNoServer = errors.New("no server is set; set CHRONICLE_SERVER, or `server` in the settings")

// Sync brings the account up to date with the local store.
func (l *Laptop) Sync(ctx context.Context, o sync.Options) (result sync.Result, err error) {
	if l.Remote == nil {
		return result, ErrNoServer
	}
	o.Progress = l.progress("Syncing")
	err = locked(ctx, l.Settings.Home, "sync", func() (err error) {
		result, err = l.syncer.Run(ctx, o)
		return err
	})
	return result, err
}

// SyncStatus says what the account lacks, without asking the server.
func (l *Laptop) SyncStatus(ctx context.Context) (sync.Status, error) { return l.syncer.Status(ctx) }

// SetWithdrawn stops or allows the uploads of sessions. The next Sync acts on it.
func (l *Laptop) SetWithdrawn(ctx context.Context, ids []string, withdrawn bool) error {
	return locked(ctx, l.Settings.Home, "sync", func() error { return l.syncer.SetWithdrawn(ids, withdrawn) })
}

// freshEvery is how often a process that stays up looks at the logs.
const freshEvery = 5 * time.Second

// KeepFresh refreshes, and syncs what that brought, until the context ends.
func (l *Laptop) KeepFresh(ctx context.Context) {
	var said string
	for pending := true; ; {
		report, err := l.Refresh(ctx)
		if pending = pending || report.Read > 0; pending && err == nil && l.Remote != nil {
			_, err = l.Sync(ctx, sync.Options{})
		}
		if pending = err != nil; pending && ctx.Err() == nil && err.Error() != said {
			said = err.Error()
			l.Warn("cannot bring the history up to date: %s", Explain(err))
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(freshEvery):
		}
	}
}
