package laptop

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/chronicle/chronicle/client/sync"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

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

// SyncFirst is the Sync that goes before something else which someone is waiting for. It gives up on a
// silent server within seconds, and says what it withdrew.
func (l *Laptop) SyncFirst(ctx context.Context, o sync.Options) (result sync.Result, err error) {
	if l.Remote == nil {
		return result, ErrNoServer
	}
	err = l.attended(ctx, func(ctx context.Context) (err error) {
		result, err = l.Sync(ctx, o)
		return err
	})
	l.sayWithdrawn(result)
	return result, err
}

// SyncInBackground is the Sync that nobody waits for. It says what it withdrew.
func (l *Laptop) SyncInBackground(ctx context.Context) error {
	result, err := l.Sync(ctx, sync.Options{})
	l.sayWithdrawn(result)
	return err
}

// sayWithdrawn tells of the withdrawals that exclusions caused. The person knows of the others.
func (l *Laptop) sayWithdrawn(result sync.Result) {
	counts := map[string]int{}
	for _, reason := range result.Withdrawals {
		if result.Withdrew && reason != sync.ReasonWithdrawn {
			counts[reason]++
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		l.Warn("withdrew %s from the account, to keep on this machine: %s", render.Count(counts[reason], "session"), reason)
	}
}

// SyncStatus says what the account lacks, without asking the server.
func (l *Laptop) SyncStatus(ctx context.Context) (sync.Status, error) { return l.syncer.Status(ctx) }

// Agree lets this machine's history go to the account in use, and sends nothing yet.
func (l *Laptop) Agree(ctx context.Context) error {
	return locked(ctx, l.Settings.Home, "sync", func() error { return l.syncer.Agree(ctx) })
}

// Delete deletes a session here and from the account in use. The tombstone here comes first, so that
// it holds even while the server is away.
func (l *Laptop) Delete(ctx context.Context, r *chroniclev1.DeleteSessionRequest) error {
	defer func() { _ = l.forgetDeleted(ctx) }() // the next refresh tries again, and says what is wrong
	if l.Remote == nil {
		_, err := chroniclev1.NewIngestServiceClient(l.Local()).DeleteSession(ctx, r)
		return err
	}
	if err := locked(ctx, l.Settings.Home, "sync", func() error { return l.syncer.Delete(ctx, r.GetId()) }); err != nil {
		return err
	}
	if err := l.syncRemoval(ctx, sync.Options{}); err != nil {
		return fmt.Errorf("deleted here, and the account will follow at the next sync that works: %w", err)
	}
	return nil
}

// Withdraw takes sessions out of the account, once all that it has of them is here, and stops their uploads.
func (l *Laptop) Withdraw(ctx context.Context, ids []string) error {
	if err := locked(ctx, l.Settings.Home, "sync", func() error { return l.syncer.Withdraw(ids) }); err != nil {
		return err
	}
	if err := l.syncRemoval(ctx, sync.Options{Withdraw: ids}); err != nil {
		return fmt.Errorf("noted here, and the account will follow at the next sync that works: %w", err)
	}
	return nil
}

// UndoWithdrawal lets sessions sync again, and syncs.
func (l *Laptop) UndoWithdrawal(ctx context.Context, ids []string) error {
	err := locked(ctx, l.Settings.Home, "sync", func() error { return l.syncer.UndoWithdrawal(ctx, ids) })
	if err == nil && l.Remote != nil {
		_, err = l.SyncFirst(ctx, sync.Options{Reconcile: true})
	}
	return err
}

// syncRemoval syncs for the sake of a removal, which works in an account that gets no uploads too.
func (l *Laptop) syncRemoval(ctx context.Context, o sync.Options) error {
	if _, err := l.SyncFirst(ctx, o); !errors.Is(err, ErrNoServer) && !sync.LacksConsent(err) {
		return err
	}
	return nil
}
