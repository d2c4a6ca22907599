package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// mostReaders bounds memory on a machine with many cores. The store's one writer is the limit long before.
const mostReaders = 4

// batchBytes is the size at which a batch is sent. On its way to the store, a batch takes about fifteen times that in memory.
const batchBytes = 256 << 10

// A run reads logs side by side. The reader that fills a batch sends it, while the others go on.
type run struct {
	*Indexer
	progress func(done, total int)
	disk     disk

	mu          sync.Mutex
	manifest    *manifest
	batch       batch
	done, total int
	masked      int
	again       []job
	// promisedMore is true if the store has been told to expect another batch.
	promisedMore bool
}

type batch struct {
	uploads []*chroniclev1.Upload
	from    []*reading
	size    int
}

func newRun(x *Indexer, m *manifest, progress func(done, total int)) *run {
	return &run{Indexer: x, manifest: m, progress: progress, disk: disk{home: x.Machine.Home}}
}

func (r *run) importAll(ctx context.Context, jobs []job) error {
	r.total = len(jobs)
	// What is recent goes first, so that it can be searched while the rest is being read.
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Compare(b.modified, a.modified) })
	// There is one reader more than there are cores, since one is usually waiting for the store.
	if err := r.pass(ctx, jobs, min(runtime.GOMAXPROCS(0)+1, mostReaders)); err != nil {
		return err
	}
	// Logs that got in each other's way go again, one at a time.
	again := r.again
	for _, j := range again {
		if err := r.pass(ctx, []job{j}, 1); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) pass(ctx context.Context, jobs []job, readers int) error {
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for _, j := range jobs {
		if reading.Err() != nil {
			break
		}
		group.Go(func() error { return r.read(reading, j) })
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return err
	}
	last := r.batch
	r.batch = batch{}
	if len(last.uploads) == 0 && !r.promisedMore {
		return nil
	}
	r.promisedMore = false
	return r.send(ctx, last, false)
}

func (r *run) read(ctx context.Context, j job) error {
	sink := &reading{job: j, run: r, ctx: ctx, open: map[string]*draft{}, sessions: map[string]int64{}, revisions: map[string]uint32{}, waiting: 1}
	err := sink.read()
	if failed, ok := errors.AsType[storeError](err); ok {
		return failed.error
	} else if ctx.Err() != nil {
		return ctx.Err()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	sink.failure = err
	r.settle(sink)
	return nil
}

// add puts an upload in the batch, and sends the batch if that fills it.
func (r *run) add(ctx context.Context, from *reading, upload *chroniclev1.Upload, size int) error {
	r.mu.Lock()
	var full batch
	from.waiting++
	r.batch = batch{append(r.batch.uploads, upload), append(r.batch.from, from), r.batch.size + size}
	if r.batch.size >= batchBytes || len(r.batch.uploads) == limits.BatchUploads {
		full, r.batch, r.promisedMore = r.batch, batch{}, true
	}
	r.mu.Unlock()
	if len(full.uploads) == 0 {
		return nil
	}
	return r.send(ctx, full, true)
}

// send uploads a batch. With more, the store may leave it out of searches until the last one has come.
func (r *run) send(ctx context.Context, b batch, more bool) error {
	reply, err := r.Ingest.UploadSessions(ctx, &chroniclev1.UploadSessionsRequest{Uploads: b.uploads, More: more})
	if err != nil {
		return err
	}
	for i, result := range reply.GetResults() {
		r.count(result)
		r.mu.Lock()
		from := b.from[i]
		switch result.GetOutcome() {
		case chroniclev1.UploadOutcome_UPLOAD_OUTCOME_INCOMPLETE:
			from.raced = true
		case chroniclev1.UploadOutcome_UPLOAD_OUTCOME_REJECTED, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_EXCLUDED:
			from.rejected = append(from.rejected, fmt.Sprintf("a session was refused: %s", result.GetReason()))
		case chroniclev1.UploadOutcome_UPLOAD_OUTCOME_DELETED:
			if r.Observer != nil {
				r.Observer.Forget(result.GetSessionId())
			}
		default:
		}
		r.settle(from)
		r.mu.Unlock()
	}
	return nil
}

func (r *run) count(result *chroniclev1.UploadResult) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.masked += int(result.GetSecretsMasked())
}

// settle notes that one thing which a log waited for is over, and marks the log as read after the last.
func (r *run) settle(log *reading) {
	if log.waiting--; log.waiting > 0 {
		return
	}
	if log.raced {
		r.followed.forget(log.log.Path)
		r.again = append(r.again, log.job)
		return
	}
	e := log.entry()
	// What a log once gave stays in the store, whatever became of the log.
	if old := r.manifest.Logs[log.log.Path]; old != nil && e.Failed {
		e.Sessions, e.Revisions = union(old.Sessions, e.Sessions), union(old.Revisions, e.Revisions)
	}
	r.manifest.Logs[log.log.Path] = e
	if r.done++; r.progress != nil {
		r.progress(r.done, r.total)
	}
}

func union[V any](older, newer map[string]V) map[string]V {
	all := make(map[string]V, len(older))
	maps.Copy(all, older)
	maps.Copy(all, newer)
	return all
}
