package laptop

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/host"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

// A desk is a home folder on which laptops are opened one after another, as commands do.
type desk struct {
	*testing.T
	Options
}

func newDesk(t *testing.T, logs ...*logtest.Log) *desk {
	home, settings := t.TempDir(), config.Default()
	settings.Home = filepath.Join(home, "chronicle")
	for _, log := range logs {
		log.Write(t, home)
	}
	return &desk{t, Options{
		Settings: settings, Machine: sources.Machine{OS: "linux", Home: home, Getenv: func(string) string { return "" }},
		Now: time.Now, Log: slog.New(slog.DiscardHandler), Warn: t.Logf,
	}}
}

func (d *desk) reindex(r ReindexOptions) Reindexed {
	d.Helper()
	l, done, err := Reindex(d.Context(), d.Options, r)
	require.NoError(d, err)
	require.NoError(d, l.Close())
	return done
}

func (d *desk) with(use func(*Laptop)) {
	d.Helper()
	l, err := Open(d.Context(), d.Options)
	require.NoError(d, err)
	use(l)
	require.NoError(d, l.Close())
}

func (d *desk) prompts(id string) (all []string) {
	d.Helper()
	d.with(func(l *Laptop) {
		for r := (&chroniclev1.GetSessionRequest{Id: id}); ; {
			page, _ := chroniclev1.NewSearchServiceClient(l.Local()).GetSession(d.Context(), r)
			for _, turn := range page.GetTurns() {
				all = append(all, turn.GetPrompt())
			}
			if r.PageToken = page.GetNextPageToken(); r.GetPageToken() == "" {
				return
			}
		}
	})
	return all
}

func (d *desk) delete(id string) {
	d.with(func(l *Laptop) {
		_, err := chroniclev1.NewIngestServiceClient(l.Local()).DeleteSession(d.Context(), &chroniclev1.DeleteSessionRequest{Id: id})
		require.NoError(d, err)
	})
}

func (d *desk) expire(log *logtest.Log) {
	require.NoError(d, os.RemoveAll(filepath.Dir(log.Path(d.Machine.Home))))
}

// stored returns every byte that is kept, and checks that only the owner can read them.
func (d *desk) stored() string {
	var all strings.Builder
	require.NoError(d, filepath.WalkDir(d.Settings.Home, func(path string, entry fs.DirEntry, err error) error {
		require.NoError(d, err)
		info, err := entry.Info()
		require.NoError(d, err)
		assert.Zero(d, info.Mode()&0o077, path)
		content, _ := os.ReadFile(path)
		all.Write(content)
		return nil
	}))
	return all.String()
}

func TestOnlyChangedLogsAreRead(t *testing.T) {
	growing := logtest.Said("one")
	d := newDesk(t, growing, logtest.Said("other"))
	assert.Equal(t, 2, d.reindex(ReindexOptions{}).Read)
	assert.Zero(t, d.reindex(ReindexOptions{}).Read)

	growing.Turn("two", "ok").Write(t, d.Machine.Home)
	done := d.reindex(ReindexOptions{})
	assert.Equal(t, []int{1, 2, 3}, []int{done.Read, int(done.Before.GetTurnCount()), int(done.After.GetTurnCount())})
	assert.Equal(t, 2, d.reindex(ReindexOptions{Force: true}).Read)

	d.Settings.Keep.Prompt = 2
	d.reindex(ReindexOptions{})
	assert.Equal(t, []string{"on", "tw"}, d.prompts(growing.ID), "a setting that changes what is kept")
}

func TestASessionLargerThanAMessageArrivesWhole(t *testing.T) {
	log := logtest.Said()
	var want []string
	for i := range 250 {
		want = append(want, fmt.Sprint("step ", i))
		log.Turn(want[i], strings.Repeat(" ", 20_000)+"x")
	}
	d := newDesk(t, log)
	d.reindex(ReindexOptions{})
	assert.Equal(t, want, d.prompts(log.ID))
}

func TestSeveralLogsOfOneSessionAreOneSession(t *testing.T) {
	log := logtest.Said("first")
	short := log.Bytes()
	long := log.Turn("second", "ok").Bytes()
	for _, order := range [][2][]byte{{short, long}, {long, short}} {
		for _, together := range []bool{true, false} {
			d := newDesk(t)
			paths := []string{filepath.Join(d.Machine.Home, "a.jsonl"), filepath.Join(d.Machine.Home, "b.jsonl")}
			for i, path := range paths {
				require.NoError(t, os.WriteFile(path, order[i], 0o600))
				if !together {
					d.reindex(ReindexOptions{Paths: []string{path}})
				}
			}
			d.reindex(ReindexOptions{Paths: paths})
			assert.Equal(t, []string{"first", "second"}, d.prompts(log.ID))
			assert.Zero(t, d.reindex(ReindexOptions{Paths: paths}).Read)
		}
	}
}

func TestEachProblemIsNamedAndStopsNothing(t *testing.T) {
	good, torn, junk := logtest.Said("fine"), logtest.Said("before", "after"), logtest.Said()
	torn.Lines[2], junk.Lines = torn.Lines[2][:30], [][]byte{[]byte("\x89PNG")}
	d := newDesk(t, good, torn, junk)
	for range 2 {
		done := d.reindex(ReindexOptions{})
		causes := map[string]string{}
		for _, problem := range done.Problems {
			causes[problem.Path] = problem.Cause
		}
		assert.Len(t, causes, 2)
		assert.Contains(t, causes[torn.Path(d.Machine.Home)], "line 3")
		assert.NotEmpty(t, causes[junk.Path(d.Machine.Home)])
		assert.Equal(t, 1, done.Failed)
		assert.EqualValues(t, 3, done.After.GetTurnCount())
	}

	notes, empty := filepath.Join(d.Machine.Home, "notes.txt"), t.TempDir()
	require.NoError(t, os.WriteFile(notes, []byte("milk"), 0o600))
	for path, cause := range map[string]string{notes: "copilot-cli", empty: "nothing in it", notes + ".gone": "no such file"} {
		done := d.reindex(ReindexOptions{Paths: []string{path}})
		require.Len(t, done.Problems, 1)
		assert.Equal(t, path, done.Problems[0].Path)
		assert.Contains(t, done.Problems[0].Cause, cause)
	}
}

func TestSessionsOutliveTheirLogsUntilPruned(t *testing.T) {
	expired, deleted := logtest.Said("old"), logtest.Said("unwanted")
	d := newDesk(t, expired, deleted, logtest.Said("current"))
	d.reindex(ReindexOptions{})
	d.delete(deleted.ID)
	d.expire(expired)
	d.expire(deleted)
	assert.Equal(t, []string{expired.ID}, d.reindex(ReindexOptions{Force: true}).Orphans)
	done := d.reindex(ReindexOptions{Prune: true})
	assert.Equal(t, []int{1, 1}, []int{done.Pruned, int(done.After.GetSessionCount())})

	expired.Write(t, d.Machine.Home)
	d.reindex(ReindexOptions{})
	assert.Equal(t, []string{"old"}, d.prompts(expired.ID), "pruning leaves no tombstone")
}

func TestRepair(t *testing.T) {
	for name, c := range map[string]struct {
		spoil    func(content []byte) []byte
		salvaged bool
	}{
		"overwritten": {func([]byte) []byte { return []byte(strings.Repeat("rubbish", 9000)) }, false},
		"cut short":   {func(content []byte) []byte { return content[:9000] }, false},
		"one letter":  {func(content []byte) []byte { return []byte(strings.ReplaceAll(string(content), "Wanted", "Wasted")) }, true},
	} {
		t.Run(name, func(t *testing.T) {
			kept, expired, deleted, named := logtest.Said("Wanted here"), logtest.Said("expired"), logtest.Said("unwanted"), logtest.Said("from a backup")
			d := newDesk(t, kept, expired, deleted)
			backup := filepath.Join(d.Machine.Home, "backup.jsonl")
			require.NoError(t, os.WriteFile(backup, named.Bytes(), 0o600))
			d.reindex(ReindexOptions{})
			d.reindex(ReindexOptions{Paths: []string{backup}})
			d.delete(deleted.ID)
			d.expire(expired)
			content, err := os.ReadFile(host.StorePath(d.Settings.Home))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(host.StorePath(d.Settings.Home), c.spoil(content), 0o600))

			repair := d.reindex(ReindexOptions{}).Repair
			require.NotNil(t, repair)
			assert.FileExists(t, repair.Aside)
			assert.Equal(t, []string{"Wanted here"}, d.prompts(kept.ID))
			assert.Equal(t, []string{"from a backup"}, d.prompts(named.ID))
			assert.Empty(t, d.prompts(deleted.ID))
			if c.salvaged {
				assert.Empty(t, repair.Lost)
				assert.Equal(t, []string{"expired"}, d.prompts(expired.ID))
			} else {
				assert.Equal(t, []string{expired.ID}, repair.Lost)
			}
			assert.Nil(t, d.reindex(ReindexOptions{}).Repair)
		})
	}
}

func TestDeletedTextAndNewlyKnownSecretsLeaveTheDisk(t *testing.T) {
	unwanted, expired := logtest.Said("the zanzibar affair"), logtest.Said("my badge is badge77413")
	d := newDesk(t, unwanted, expired)
	d.reindex(ReindexOptions{})
	require.Contains(t, d.stored(), "zanzibar")
	require.Contains(t, d.stored(), "77413")
	d.delete(unwanted.ID)
	assert.NotContains(t, d.stored(), "zanzibar")

	d.expire(expired)
	d.Settings.Redaction.Rules = []redact.Rule{{ID: "badge", Pattern: `badge\d{5}`}}
	assert.Positive(t, d.reindex(ReindexOptions{}).Masked)
	assert.Equal(t, []string{"my badge is " + redact.Mask}, d.prompts(expired.ID))
	assert.NotContains(t, d.stored(), "77413")
}

func TestAnInterruptedImportIsCompleted(t *testing.T) {
	d := newDesk(t)
	for i := range 600 {
		logtest.Said(fmt.Sprint("chore ", i)).Write(t, d.Machine.Home)
	}
	ctx, cancel := context.WithCancel(t.Context())
	interrupted := d.Options
	interrupted.Progress = func(string, int, int) { cancel() }
	_, _, err := Reindex(ctx, interrupted, ReindexOptions{})
	require.Error(t, err)

	var side sync.WaitGroup
	for range 3 {
		side.Go(func() { assert.EqualValues(t, 600, d.reindex(ReindexOptions{}).After.GetSessionCount()) })
	}
	side.Wait()
}
