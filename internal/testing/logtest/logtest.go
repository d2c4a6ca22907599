// Package logtest writes Copilot CLI logs for tests that start from the files.
package logtest

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Log is one session. Each event is a second after the one before.
type Log struct {
	ID string
	// Lines are its events. Cutting them short is a rewind.
	Lines [][]byte

	at     time.Time
	events int
}

type object = map[string]any

// New starts a session in a repository, three hours ago.
func New(repository, branch string) *Log {
	l := &Log{ID: strings.ToLower(rand.Text()), at: time.Now().Add(-3 * time.Hour)}
	cwd := "/src/" + repository
	return l.event("session.start", object{
		"sessionId": l.ID, "copilotVersion": "1.0.102", "startTime": l.at,
		"context": object{"cwd": cwd, "gitRoot": cwd, "repository": repository, "branch": branch, "hostType": "github"},
	})
}

// Said is a session on acme/shop's main branch with a turn for each prompt.
func Said(prompts ...string) *Log {
	l := New("acme/shop", "main")
	for _, prompt := range prompts {
		l.Turn(prompt, "Understood.")
	}
	return l
}

func (l *Log) event(kind string, data object) *Log {
	l.at, l.events = l.at.Add(time.Second), l.events+1
	line, _ := json.Marshal(object{"type": kind, "id": fmt.Sprint(l.ID, l.events), "timestamp": l.at, "data": data}) // plain values always encode
	l.Lines = append(l.Lines, line)
	return l
}

// Turn adds a prompt and its reply.
func (l *Log) Turn(prompt, reply string) *Log {
	return l.event("user.message", object{"content": prompt}).event("assistant.message", object{"content": reply})
}

// Edit adds the edit of a file to the last turn.
func (l *Log) Edit(path string) *Log { return l.tool("edit", object{"path": path}, "ok") }

// Shell adds a command to the last turn.
func (l *Log) Shell(command, output string, exitCode int) *Log {
	return l.tool("bash", object{"command": command}, fmt.Sprintf("%s\n<shellId: 0 completed with exit code %d>", output, exitCode))
}

func (l *Log) tool(name string, arguments object, output string) *Log {
	call := fmt.Sprint("call", l.events)
	l.event("tool.execution_start", object{"toolCallId": call, "toolName": name, "arguments": arguments})
	return l.event("tool.execution_complete", object{"toolCallId": call, "success": true, "result": object{"content": output}})
}

// Bytes returns the log's file.
func (l *Log) Bytes() []byte { return append(bytes.Join(l.Lines, []byte("\n")), '\n') }

// Path returns where the log belongs under a home folder.
func (l *Log) Path(home string) string {
	return filepath.Join(home, ".copilot", "session-state", l.ID, "events.jsonl")
}

// Write puts the log there.
func (l *Log) Write(t testing.TB, home string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(l.Path(home)), 0o700))
	require.NoError(t, os.WriteFile(l.Path(home), l.Bytes(), 0o600))
}
