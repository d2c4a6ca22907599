// Package gittest makes real git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Repo is a working tree.
type Repo struct {
	Dir string

	t   testing.TB
	ago time.Duration
}

// New makes a clone of acme/shop in a folder, with one commit from long ago on main.
func New(t testing.TB, dir string) Repo {
	t.Helper()
	require.NoError(t, os.MkdirAll(dir, 0o700))
	r := Repo{Dir: dir, t: t}
	r.Git("init", "--quiet", "--initial-branch=main")
	r.Git("remote", "add", "origin", "git@github.com:acme/shop.git")
	r.Git("config", "user.name", "Dev")
	r.Git("config", "user.email", "dev@example.com")
	r.Write("README.md", "A shop.\n").Ago(90 * 24 * time.Hour).Commit("Start")
	return r
}

// Ago returns the same working tree, with a clock that is set back.
func (r Repo) Ago(d time.Duration) Repo {
	r.ago = d
	return r
}

// In returns another working tree, in a folder that git has made.
func (r Repo) In(dir string) Repo {
	r.Dir = dir
	return r
}

// Git runs a command that must work, and returns what it prints.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	now := time.Now().Add(-r.ago).Format(time.RFC3339)
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.Dir, slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_EDITOR=true", "GIT_AUTHOR_DATE="+now, "GIT_COMMITTER_DATE="+now)
	printed, err := cmd.CombinedOutput()
	require.NoError(r.t, err, "git %v: %s", args, printed)
	return strings.TrimSpace(string(printed))
}

// Path returns where a file of the working tree is.
func (r Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// Write replaces a file.
func (r Repo) Write(name, text string) Repo {
	r.t.Helper()
	require.NoError(r.t, os.MkdirAll(filepath.Dir(r.Path(name)), 0o700))
	require.NoError(r.t, os.WriteFile(r.Path(name), []byte(text), 0o600))
	return r
}

// Commit commits all changes, and returns the SHA.
func (r Repo) Commit(message string, flags ...string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git(append([]string{"commit", "--quiet", "--message", message}, flags...)...)
	return r.Git("rev-parse", "HEAD")
}
