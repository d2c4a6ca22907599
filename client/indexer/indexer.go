// Package indexer keeps the local store in step with the logs on this machine. It reads only logs
// that changed, and hands what they say to the ingest service.
//
// A log is marked as read only after its sessions are stored, and storing them twice changes
// nothing, so a run that is killed at any moment is completed by the next.
package indexer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/statefile"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// An Indexer imports into one store. Only one may work on a home folder at a time.
type Indexer struct {
	// Home is the folder for the indexer's own state.
	Home string
	// StoreID identifies the store. When it changes, every log is read again.
	StoreID string
	// MachineID names this machine's copies.
	MachineID string
	Ingest    chroniclev1.IngestServiceClient
	Sources   []sources.Source
	Machine   sources.Machine
	Keep      sources.Keep
	// Observer, if it is set, sees what the logs say before it is stored.
	Observer Observer

	followed *followed
}

// An Observer learns from logs what the store does not keep. Several readers call it at once.
type Observer interface {
	// Observe returns a sink that passes what it is given on to next, and may amend it on the way.
	Observe(next sources.Sink) sources.Sink
	// Forget is told of a session that the store dropped, because its owner has deleted it.
	Forget(sessionID string)
	// Save makes what was learned durable. No log counts as read until it has returned.
	Save(ctx context.Context) error
}

// Options qualifies a run.
type Options struct {
	// Paths are files and folders to import in place of the usual places.
	Paths []string
	// Force reads unchanged logs too, and Retry those of them that could not be read before.
	Force, Retry bool
	// Progress, if it is set, is told how many of the logs to read are done.
	Progress func(done, total int)
}

// A Report says what a run did.
type Report struct {
	// Found is the number of logs, and Read the number that were new or had changed.
	Found, Read int
	// Failed is the number of those found of which nothing could be imported.
	Failed int
	// Masked is the number of secrets masked in those.
	Masked int
	// Problems are the files that were skipped in whole or in part, in this run or an earlier one.
	Problems []Problem
	// Orphans are the ids of sessions that were imported from logs which are now gone.
	Orphans []string
}

// A Problem is why a file, or part of one, is not in the store.
type Problem struct {
	Path, Cause string
	// Source is empty if no source claims the file.
	Source string
	// Whole is true if nothing of the file was imported.
	Whole bool
}

// A job is a log and its reader.
type job struct {
	source sources.Reader
	log    sources.Log
	// statDigest changes whenever reading the log again could give another result. modified is in Unix seconds.
	statDigest uint64
	modified   int64
	// known is what the manifest said of the log, unless all of it is to be sent again.
	known *entry
}

func (x *Indexer) manifestPath() string { return filepath.Join(x.Home, "logs.json") }

// Run imports what is new. A file that cannot be read is a Problem and not an error.
func (x *Indexer) Run(ctx context.Context, o Options) (Report, error) {
	loaded := make(chan *manifest, 1)
	go func() { loaded <- x.load() }()
	var jobs []job
	var report Report
	if len(o.Paths) > 0 {
		jobs, report.Problems = x.named(o.Paths)
	} else {
		jobs, report.Problems = x.find()
	}
	found := make(map[string]bool, len(jobs))
	for _, j := range jobs {
		found[j.log.Path] = true
	}
	m := <-loaded
	jobs = slices.DeleteFunc(jobs, func(j job) bool {
		e := m.Logs[j.log.Path]
		return e != nil && e.StatDigest == j.statDigest && !o.Force && (!o.Retry || !e.Failed)
	})
	for i, j := range jobs {
		if !o.Force {
			jobs[i].known = m.Logs[j.log.Path]
		}
	}
	report.Found, report.Read = len(found), len(jobs)

	var err error
	if len(jobs) > 0 {
		r := newRun(x, m, o.Progress)
		err = r.importAll(ctx, jobs)
		report.Masked = r.masked
		err = errors.Join(err, x.save(ctx, m))
	}
	for path, e := range m.Logs {
		if found[path] && e.Problem != "" {
			report.Problems = append(report.Problems, Problem{Path: path, Cause: e.Problem, Source: e.Source, Whole: e.Failed})
		}
		if found[path] && e.Failed {
			report.Failed++
		}
	}
	slices.SortFunc(report.Problems, func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
	report.Orphans, _ = m.orphans(found)
	return report, err
}

func (x *Indexer) save(ctx context.Context, m *manifest) error {
	if x.Observer != nil {
		if err := x.Observer.Save(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	return statefile.Save(x.manifestPath(), m)
}

// Prune drops the sessions whose logs are gone from the store, except those to keep, and returns how many it had.
func (x *Indexer) Prune(ctx context.Context, keep map[string]bool) (int, error) {
	m := x.load()
	ids, paths := m.orphans(nil)
	ids = slices.DeleteFunc(ids, func(id string) bool { return keep[id] })
	pruned := 0
	for batch := range slices.Chunk(ids, limits.BatchUploads) {
		reply, err := x.Ingest.WithdrawSessions(ctx, &chroniclev1.WithdrawSessionsRequest{Ids: batch})
		if err != nil {
			return pruned, fmt.Errorf("prune: %w", err)
		}
		pruned += int(reply.GetWithdrawn())
	}
	for _, path := range paths {
		sessions := m.Logs[path].Sessions
		if maps.DeleteFunc(sessions, func(id string, _ int64) bool { return !keep[id] }); len(sessions) == 0 {
			delete(m.Logs, path)
		}
	}
	return pruned, statefile.Save(x.manifestPath(), m)
}

// Imported returns the ids of the sessions that each source has given, whether or not they are still stored.
func (x *Indexer) Imported() map[string][]string {
	ids := map[string][]string{}
	for _, e := range x.load().Logs {
		ids[e.Source] = slices.AppendSeq(ids[e.Source], maps.Keys(e.Sessions))
	}
	for source := range ids {
		slices.Sort(ids[source])
		ids[source] = slices.Compact(ids[source])
	}
	return ids
}

// Named returns the paths of the logs from outside the usual places that were imported and are still there.
func (x *Indexer) Named() []string {
	m := x.load()
	usual, _ := x.find()
	for _, j := range usual {
		delete(m.Logs, j.log.Path)
	}
	_, gone := m.orphans(nil)
	for _, path := range gone {
		delete(m.Logs, path)
	}
	return slices.Sorted(maps.Keys(m.Logs))
}
