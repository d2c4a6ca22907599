package commands

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/client/laptop"
)

func (a *app) watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "watch", Short: "Import and sync each turn as it is written", Args: cobra.NoArgs,
		Long: "Stay running, and import and sync whatever the agents write to their logs, and your commits, within seconds.",
	}
	a.localFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		l, err := a.laptop(ctx)
		if err != nil {
			return err
		}
		watcher, said := l.Indexer(), "nothing yet"
		watcher.Follow()
		commits := l.Tracker()
		return watcher.Watch(ctx, func() []string { return commits.RefFolders(ctx) }, func() bool {
			// The store is open only meanwhile, so that its caches go and `reindex` is free to replace it.
			l, err := a.laptop(ctx)
			if err == nil {
				l.Indexer().FollowOn(watcher)
				err = errors.Join(catchUp(ctx, l), a.close())
			}
			switch {
			case ctx.Err() != nil:
			case err != nil && err.Error() != said:
				said = err.Error()
				a.warn("will keep trying: %s", laptop.Explain(err))
			case err == nil && said != "":
				said = ""
				a.printer().Printf("Up to date, and watching for new turns.")
			}
			return err == nil
		})
	}
	return cmd
}

// catchUp imports what is new, and syncs it if there is an account.
func catchUp(ctx context.Context, l *laptop.Laptop) error {
	if _, err := l.Refresh(ctx); err != nil || l.Remote == nil {
		return err
	}
	return l.SyncInBackground(ctx)
}
