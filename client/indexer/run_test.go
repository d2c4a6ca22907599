package indexer

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/copilotcli"
)

// A queue is a source whose logs are read only when the test takes them.
type queue struct {
	copilotcli.Source
	started chan string
	finish  chan struct{}
}

func (q queue) Read(_ context.Context, log sources.Log, _ sources.Keep, _ sources.Sink) error {
	q.started <- filepath.Base(filepath.Dir(log.Path))
	<-q.finish
	return nil
}

func TestTheOldestLogIsReadLast(t *testing.T) {
	r := newRig(t)
	ids := []string{"a-old", "b", "c", "d", "e"}
	for _, id := range ids {
		r.say(t, id, "hello")
	}
	lastYear := time.Now().AddDate(-1, 0, 0)
	require.NoError(t, os.Chtimes(filepath.Join(r.Machine.Home, ".copilot/session-state/a-old/events.jsonl"), lastYear, lastYear))
	q := queue{started: make(chan string, len(ids)), finish: make(chan struct{})}
	r.Sources = []sources.Source{q}
	done := make(chan int)
	go func() { done <- r.run(t, Options{}) }()
	for range min(runtime.GOMAXPROCS(0)+1, mostReaders) {
		assert.NotEqual(t, "a-old", <-q.started)
	}
	close(q.finish)
	<-done
	assert.NotEmpty(t, q.started)
}

func TestASessionFolderWithNoLogIsNothing(t *testing.T) {
	r := newRig(t)
	r.say(t, "used", "hello")
	require.NoError(t, os.Mkdir(filepath.Join(r.Machine.Home, ".copilot/session-state/unused"), 0o700))
	report, err := r.Run(t.Context(), Options{})
	require.NoError(t, err)
	assert.Equal(t, Report{Found: 1, Read: 1}, report)
}
