package demo_test

import (
	"io/fs"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/demo"
	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/copilotcli"
	"github.com/chronicle/chronicle/client/sources/vscodechat"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

var now = time.Date(2026, time.September, 11, 17, 0, 0, 0, time.UTC)

func write(t *testing.T) string {
	home := t.TempDir()
	require.NoError(t, demo.Write(home, now))
	return home
}

// inspector checks what a source reads.
type inspector struct{ *testing.T }

func (i inspector) Turn(_ string, turn *chroniclev1.Turn) error {
	assert.WithinRange(i, turn.GetEndTime().AsTime(), now.AddDate(0, 0, -7), now)
	assert.NotEmpty(i, turn.GetRepository())
	assert.NotEmpty(i, turn.GetModelCalls())
	return nil
}

func (i inspector) Session(session *chroniclev1.Session, _ chroniclev1.Fidelity) error {
	assert.NotEmpty(i, session.GetTitle())
	return nil
}

func (i inspector) Damaged(line int, cause string) { i.Errorf("line %d: %s", line, cause) }

func TestTheSourcesReadItOnEverySystem(t *testing.T) {
	home := write(t)
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, source := range []sources.Source{copilotcli.Source{}, vscodechat.Source{}} {
			logs, err := source.Find(sources.Machine{OS: system, Home: home, Getenv: func(string) string { return "" }})
			require.NoError(t, err)
			require.NotEmpty(t, logs, "%s on %s", source.Name(), system)
			for _, log := range logs {
				require.NoError(t, source.Read(t.Context(), log, sources.Keep{Prompt: 1000, Response: 5000}, inspector{t}))
			}
		}
	}
}

func TestTheSameTimeGivesTheSameFiles(t *testing.T) {
	folder := t.TempDir()
	contents := func() map[string]string {
		require.NoError(t, os.RemoveAll(folder))
		require.NoError(t, demo.Write(folder, now))
		home, files := os.DirFS(folder), map[string]string{}
		require.NoError(t, fs.WalkDir(home, ".", func(path string, _ fs.DirEntry, err error) error {
			content, _ := fs.ReadFile(home, path)
			files[path] = string(content)
			return err
		}))
		return files
	}
	assert.Equal(t, contents(), contents())
}
