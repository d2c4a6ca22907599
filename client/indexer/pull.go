package indexer

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// What was pulled has a manifest of its own, so that a slow API never holds up the import of logs.
func (x *Indexer) pulledPath() string { return filepath.Join(x.Home, "pulled.json") }

// Pull imports what is new from readers that have no files, and returns the number of secrets masked. One
// that fails keeps what it gave until then, and is among the PullProblems. Only one Pull may run at a time.
func (x *Indexer) Pull(ctx context.Context, feeds []sources.Reader, force bool) (masked int, err error) {
	m := x.loadFrom(x.pulledPath())
	jobs := make([]job, len(feeds))
	for i, feed := range feeds {
		if jobs[i] = (job{source: feed, log: sources.Log{Path: feed.Name()}}); !force {
			jobs[i].known = m.Logs[feed.Name()]
		}
	}
	unobserved := *x // what ran in the cloud wrote nothing to this machine's clones
	unobserved.Observer = nil
	r := newRun(&unobserved, m, nil)
	err = r.pass(ctx, jobs, 1) // GitHub asks for one request at a time
	return r.masked, errors.Join(err, statefile.Save(x.pulledPath(), m))
}

// PullProblems says what went wrong when each of the readers was last pulled.
func (x *Indexer) PullProblems(feeds []sources.Reader) (problems []Problem) {
	m := x.loadFrom(x.pulledPath())
	for _, feed := range feeds {
		if e := m.Logs[feed.Name()]; e != nil && e.Problem != "" {
			problems = append(problems, Problem{Path: feed.Name(), Cause: e.Problem, Source: e.Source, Whole: e.Failed})
		}
	}
	return problems
}
