package laptop

import (
	"context"

	"github.com/chronicle/chronicle/client/github"
	"github.com/chronicle/chronicle/client/sources"
)

// Feeds returns the sources on GitHub that are turned on.
func (l *Laptop) Feeds() []sources.Reader {
	return github.Feeds(l.Settings.GitHub, l.Machine.Getenv, l.Now)
}

// Pull imports what is new in the feeds, and adds that to a Reindex's report. A feed's failure is a problem there.
func (l *Laptop) Pull(ctx context.Context, force bool, done *Reindexed) error {
	feeds := l.Feeds()
	if len(feeds) == 0 {
		return nil
	}
	return locked(ctx, l.Settings.Home, "pull", func() error {
		masked, err := l.indexer.Pull(ctx, feeds, force)
		if err != nil {
			return err
		}
		done.Masked, done.Problems = done.Masked+masked, append(done.Problems, l.indexer.PullProblems(feeds)...)
		done.After, err = l.stats(ctx)
		return err
	})
}
