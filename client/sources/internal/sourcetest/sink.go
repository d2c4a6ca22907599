// Package sourcetest runs a source over a test's files, and holds what it sends to the contract.
package sourcetest

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Keep is ingest's default.
var Keep = sources.Keep{Prompt: 1000, Response: 5000}

// A Sink collects what a source sends. Got is the last session, and Turns are those of all sessions.
type Sink struct {
	Turns        []*chroniclev1.Turn
	Got          *chroniclev1.Session
	Fidelity     chroniclev1.Fidelity
	DamagedLines []int

	Sessions []*chroniclev1.Session

	// ids has each turn's session as it was sent, and ended as the next Session named it.
	ids, ended []string
}

// Turn implements sources.Sink. It copies the turn, so that a change after sending shows as a loss.
func (s *Sink) Turn(sessionID string, turn *chroniclev1.Turn) error {
	s.Turns, s.ids = append(s.Turns, proto.CloneOf(turn)), append(s.ids, sessionID)
	return nil
}

// Session implements sources.Sink.
func (s *Sink) Session(session *chroniclev1.Session, fidelity chroniclev1.Fidelity) error {
	s.Got, s.Fidelity, s.Sessions = session, fidelity, append(s.Sessions, session)
	for len(s.ended) < len(s.ids) {
		s.ended = append(s.ended, session.Id)
	}
	return nil
}

// Damaged implements sources.Sink.
func (s *Sink) Damaged(line int, _ string) { s.DamagedLines = append(s.DamagedLines, line) }

// Check asserts what must hold of any source's output, whatever its input.
func (s *Sink) Check(t require.TestingT) {
	require.Equal(t, len(s.Turns) > 0, s.Got != nil, "a session ends its turns, and has some")
	require.Equal(t, s.ids, s.ended)
	for _, session := range s.Sessions {
		require.Regexp(t, `^[A-Za-z0-9_][A-Za-z0-9._-]{0,127}$`, session.Id)
		require.NoError(t, session.StartTime.CheckValid())
		_, err := proto.Marshal(session) // fails on invalid UTF-8
		require.NoError(t, err)
	}
	for _, turn := range s.Turns {
		require.True(t, turn.Prompt != "" || s.Fidelity != chroniclev1.Fidelity_FIDELITY_LOG, "a log's turn has a prompt")
		require.NoError(t, turn.Time.CheckValid())
		require.False(t, turn.EndTime.AsTime().Before(turn.Time.AsTime()))
		_, err := proto.Marshal(turn)
		require.NoError(t, err)
		for _, call := range turn.ModelCalls {
			u := call.Usage
			require.Equal(t, u == nil, call.Basis == chroniclev1.UsageBasis_USAGE_BASIS_UNSPECIFIED, "usage has a basis")
			require.GreaterOrEqual(t, min(u.GetInputTokens(), u.GetOutputTokens(), u.GetNanoAiu()), int64(0))
		}
	}
}

// Prompts returns each turn's prompt.
func (s *Sink) Prompts() []string {
	var prompts []string
	for _, turn := range s.Turns {
		prompts = append(prompts, turn.Prompt)
	}
	return prompts
}

// Spend is a total of usage in which unknown counts as zero.
type Spend struct {
	In, Out, Nano int64
	Premium       float64
}

// Spends returns each turn's total.
func (s *Sink) Spends() []Spend {
	spends := make([]Spend, len(s.Turns))
	for i, turn := range s.Turns {
		for _, call := range turn.ModelCalls {
			spends[i].In += call.Usage.GetInputTokens()
			spends[i].Out += call.Usage.GetOutputTokens()
			spends[i].Nano += call.Usage.GetNanoAiu()
			spends[i].Premium += call.Usage.GetPremiumRequests()
		}
		spends[i].Premium = math.Round(spends[i].Premium*1e6) / 1e6
	}
	return spends
}

// Read reads a log that must be readable.
func Read(t testing.TB, source sources.Source, path string) *Sink {
	t.Helper()
	sink := &Sink{}
	require.NoError(t, source.Read(t.Context(), sources.Log{Path: path}, Keep, sink))
	sink.Check(t)
	return sink
}

// Write creates a file under dir, with the folders that lead to it, and returns its path.
func Write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name))
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Machine returns a machine that has only the given environment.
func Machine(goos, home string, env map[string]string) sources.Machine {
	return sources.Machine{OS: goos, Home: home, Getenv: func(name string) string { return env[name] }}
}

// Fuzz holds a source to the contract on any file, and to refusing only what is not a log.
func Fuzz(f *testing.F, source sources.Source, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, log string) {
		sink, path := &Sink{}, Write(t, dir, name, log)
		source.Recognize(path, []byte(log))
		if err := source.Read(t.Context(), sources.Log{Path: path}, Keep, sink); err != nil {
			require.ErrorIs(t, err, sources.ErrNotALog)
		}
		sink.Check(t)
	})
}

// Follow asserts that a tail sends what Read does, as a log grows by a few bytes at a time and after a rewind.
func Follow(t *testing.T, source interface {
	sources.Source
	sources.Follower
}, name, log string,
) {
	dir := t.TempDir()
	tail := source.Follow(sources.Log{Path: Write(t, dir, name, "")}, Keep)
	var states []string
	for size := strings.IndexByte(log, '\n'); size < len(log); size += 53 {
		states = append(states, log[:size])
	}
	for _, state := range append(states, log, log[:len(log)/2], log, strings.Replace(log, "2026", "2025", 1)) {
		want, got := Read(t, source, Write(t, dir, name, state)), &Sink{}
		require.NoError(t, tail(t.Context(), got))
		require.Equal(t, want.DamagedLines, got.DamagedLines)
		a, b := &chroniclev1.SessionTurns{Session: want.Got, Turns: want.Turns}, &chroniclev1.SessionTurns{Session: got.Got, Turns: got.Turns}
		require.True(t, proto.Equal(a, b), "after %d bytes\nread:     %v\nfollowed: %v", len(state), a, b)
	}
}
