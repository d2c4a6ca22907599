package cluster

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

// A Laptop is a home folder with its own logs and store.
type Laptop struct {
	Home string
	Env  []string

	t testing.TB
}

// NewLaptop returns a laptop with no logs.
func NewLaptop(t testing.TB, env ...string) *Laptop {
	l := &Laptop{t: t, Env: append(BaseEnv(t), env...)}
	for _, variable := range l.Env {
		if home, ok := strings.CutPrefix(variable, "HOME="); ok {
			l.Home = home
		}
	}
	return l
}

// StorePath returns where the laptop's database is.
func (l *Laptop) StorePath() string { return filepath.Join(l.Home, "chronicle", "chronicle.db") }

// ServeToken returns the token that `serve` demands on a laptop, once it has started.
func (l *Laptop) ServeToken() string {
	token, err := os.ReadFile(filepath.Join(l.Home, "chronicle", "serve.token"))
	require.NoError(l.t, err)
	return strings.TrimSpace(string(token))
}

// Write puts logs where the Copilot CLI keeps them.
func (l *Laptop) Write(logs ...*logtest.Log) *Laptop {
	for _, log := range logs {
		log.Write(l.t, l.Home)
	}
	return l
}

// Expire removes a log, as its agent would.
func (l *Laptop) Expire(log *logtest.Log) {
	require.NoError(l.t, os.RemoveAll(filepath.Dir(log.Path(l.Home))))
}

// Command returns a command that has not been started.
func (l *Laptop) Command(args ...string) *exec.Cmd {
	command := exec.Command(Binary, args...)
	command.Env, command.Dir = l.Env, l.Home
	return command
}

// Try runs a command that may fail.
func (l *Laptop) Try(args ...string) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	command := l.Command(args...)
	command.Stdout, command.Stderr = &out, &errs
	err = command.Run()
	return out.String(), errs.String(), err
}

// Run runs a command that must work, and returns its standard output.
func (l *Laptop) Run(args ...string) string {
	l.t.Helper()
	stdout, stderr, err := l.Try(args...)
	require.NoError(l.t, err, "chronicle %v: %s", args, stderr)
	return stdout
}

// JSON runs a command with --json, and decodes what it prints.
func (l *Laptop) JSON(into proto.Message, args ...string) {
	l.t.Helper()
	require.NoError(l.t, protojson.Unmarshal([]byte(l.Run(append(args, "--json")...)), into))
}

// Found returns the ids of the sessions that a search finds.
func (l *Laptop) Found(args ...string) (ids []string) {
	l.t.Helper()
	found := &chroniclev1.SearchResponse{}
	l.JSON(found, append([]string{"search"}, args...)...)
	for _, hit := range found.GetHits() {
		ids = append(ids, hit.GetSession().GetId())
	}
	return ids
}

// Listed returns the ids of the sessions that are listed.
func (l *Laptop) Listed(flags ...string) (ids []string) {
	l.t.Helper()
	listed := &chroniclev1.ListSessionsResponse{}
	l.JSON(listed, append([]string{"sessions", "--limit", "1000"}, flags...)...)
	for _, session := range listed.GetSessions() {
		ids = append(ids, session.GetId())
	}
	return ids
}
