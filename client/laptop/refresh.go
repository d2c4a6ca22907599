package laptop

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/client/indexer"
)

// Refresh imports what is new in the logs, and then in the clones that they worked in.
func (l *Laptop) Refresh(ctx context.Context) (indexer.Report, error) {
	report, _, err := l.refreshAll(ctx)
	return report, err
}

func (l *Laptop) refreshAll(ctx context.Context) (report indexer.Report, changed bool, err error) {
	err = l.importing(ctx, func() (err error) {
		report, err = l.refresh(ctx, indexer.Options{})
		return err
	})
	return report, err == nil && l.readGit(ctx, beforeQuery) || report.Read > 0, err
}

// RefreshFirst is the Refresh that goes before a query. If nothing can be written, as on a full disk,
// it warns and leaves the query to answer from what is stored.
func (l *Laptop) RefreshFirst(ctx context.Context) (indexer.Report, error) {
	report, err := l.Refresh(ctx)
	if status.Code(err) == codes.Unavailable || errors.As(err, new(*fs.PathError)) {
		cause, _, _ := strings.Cut(Explain(err), "\n")
		l.Warn("answering from what is stored, without the latest turns: %s", cause)
		return indexer.Report{}, nil
	}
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

// freshEvery is how often a process that stays up looks at the logs.
const freshEvery = 5 * time.Second

// KeepFresh refreshes, and syncs what that brought, until the context ends.
func (l *Laptop) KeepFresh(ctx context.Context) {
	var said string
	for pending := true; ; {
		_, changed, err := l.refreshAll(ctx)
		if pending = pending || changed; pending && err == nil && l.Remote != nil {
			err = l.SyncInBackground(ctx)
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
