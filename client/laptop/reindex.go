package laptop

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/chronicle/chronicle/client/indexer"
	"github.com/chronicle/chronicle/client/sync"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/host"
	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// ReindexOptions qualifies a Reindex.
type ReindexOptions struct {
	// Paths are files and folders to import in place of the usual places.
	Paths []string
	// Force reads every log and checks the whole store, changed or not.
	Force bool
	// Prune drops the sessions whose logs are gone. It keeps those that were kept out of the account, or have
	// not reached it yet, unless MayLose is set and returns true for their number.
	Prune   bool
	MayLose func(sessions int) bool
}

// Reindexed says what a Reindex did.
type Reindexed struct {
	indexer.Report
	Before, After *chroniclev1.GetStatsResponse
	// Pruned is the number of sessions dropped, and Kept the number of Orphans kept because they are nowhere else.
	Pruned, Kept int
	// Repair is set if the store was damaged.
	Repair *Repair
}

// A Repair says what became of a damaged store.
type Repair struct {
	// Aside is where the damaged file is now.
	Aside string
	// Restored is the number of sessions that came back from the account.
	Restored int
	// Lost has the ids of the sessions that nothing could bring back.
	Lost []string
}

// Reindex opens the laptop, checks its store, repairs that if it is damaged, and imports. It does not sync.
func Reindex(ctx context.Context, o Options, r ReindexOptions) (l *Laptop, done Reindexed, err error) {
	err = o.importing(ctx, func() error {
		if l, err = openChecked(ctx, o, r.Force); err == nil {
			done, err = l.reindex(ctx, r)
		}
		if !Damaged(err) {
			return err
		}
		if l != nil {
			_ = l.Close() // whatever that says, the file is about to be replaced
		}
		services, aside, err := host.Rebuild(ctx, o.Settings, o.Log, o.Now)
		if l = nil; err != nil {
			return err
		}
		if l, err = Attach(services, o); err != nil {
			return errors.Join(err, services.Close())
		}
		done, err = l.refill(ctx, r, &Repair{Aside: aside})
		return err
	})
	if err != nil && l != nil {
		l, err = nil, errors.Join(err, l.Close())
	}
	if err == nil && done.Pruned > 0 {
		err = l.tracker.KeepOnly(ctx, "", l.stored)
	}
	if err == nil {
		l.readGit(ctx, inReindex)
	}
	return l, done, err
}

// openChecked reads the whole store, unless the file is as it was when that last found no fault.
func openChecked(ctx context.Context, o Options, force bool) (*Laptop, error) {
	store, record := host.StorePath(o.Settings.Home), filepath.Join(o.Settings.Home, "checked.json")
	digest := indexer.StatDigest([]string{store, store + "-wal"})
	l, err := Open(ctx, o)
	var checked uint64
	if err != nil || !force && statefile.Load(record, &checked) == nil && checked == digest {
		return l, err
	}
	if err := l.services.Check(ctx); err != nil {
		return l, err
	}
	return l, statefile.Save(record, digest)
}

func (l *Laptop) reindex(ctx context.Context, r ReindexOptions) (done Reindexed, err error) {
	if done.Before, err = l.stats(ctx); err != nil {
		return done, err
	}
	if done.Report, err = l.refresh(ctx, indexer.Options{Paths: r.Paths, Force: r.Force, Retry: true}); err != nil {
		return done, err
	}
	if len(done.Orphans) > 0 {
		stored, err := l.stored(ctx)
		if err != nil {
			return done, err
		}
		done.Orphans = slices.DeleteFunc(done.Orphans, func(id string) bool { return !stored[id] })
	}
	if r.Prune {
		if err := l.prune(ctx, r, &done); err != nil {
			return done, err
		}
	}
	done.After, err = l.stats(ctx)
	return done, err
}

func (l *Laptop) prune(ctx context.Context, r ReindexOptions, done *Reindexed) error {
	onlyHere, err := l.syncer.OnlyHere(ctx)
	if err != nil {
		return err
	}
	done.Orphans = slices.DeleteFunc(done.Orphans, func(id string) bool { return !onlyHere[id] })
	if len(done.Orphans) > 0 && r.MayLose != nil && r.MayLose(len(done.Orphans)) {
		done.Orphans, onlyHere = nil, nil
	}
	done.Kept = len(done.Orphans)
	done.Pruned, err = l.indexer.Prune(ctx, onlyHere)
	return err
}

// refill fills a rebuilt store from every log that was ever imported, and then from the account.
func (l *Laptop) refill(ctx context.Context, r ReindexOptions, repair *Repair) (done Reindexed, err error) {
	salvaged, err := l.stats(ctx)
	if err != nil {
		return done, err
	}
	known := slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(l.indexer.Imported()))...))))
	if named := l.indexer.Named(); len(named) > 0 {
		if _, err := l.refresh(ctx, indexer.Options{Paths: named}); err != nil {
			return done, err
		}
	}
	usual, err := l.refresh(ctx, indexer.Options{})
	if err != nil {
		return done, err
	}
	stored, err := l.stored(ctx)
	if err != nil {
		return done, err
	}
	repair.Lost = slices.DeleteFunc(known, func(id string) bool {
		_, accounted := stored[id]
		return accounted
	})
	if len(repair.Lost) > 0 && l.Remote != nil {
		restored, err := l.syncer.Restore(ctx, repair.Lost)
		if err != nil {
			l.Warn("cannot restore from the account, which still has what was synced: %s", Explain(err))
		}
		repair.Restored = len(restored)
		repair.Lost = slices.DeleteFunc(repair.Lost, func(id string) bool { return slices.Contains(restored, id) })
	}
	done, err = l.reindex(ctx, ReindexOptions{Paths: r.Paths, Prune: r.Prune, MayLose: r.MayLose})
	if done.Before, done.Repair = salvaged, repair; len(r.Paths) == 0 {
		done.Read, done.Masked = usual.Read, usual.Masked
	}
	return done, err
}

func (l *Laptop) stats(ctx context.Context) (*chroniclev1.GetStatsResponse, error) {
	return chroniclev1.NewSearchServiceClient(l.Local()).GetStats(ctx, &chroniclev1.GetStatsRequest{})
}

// stored has an entry for each session that the store knows of, which is false for a deleted one.
func (l *Laptop) stored(ctx context.Context) (map[string]bool, error) {
	inventory, err := sync.Inventory(ctx, l.Local())
	stored := make(map[string]bool, len(inventory))
	for _, session := range inventory {
		if session.GetDeleted() || len(session.GetCopies()) > 0 {
			stored[session.GetSessionId()] = !session.GetDeleted()
		}
	}
	return stored, err
}
