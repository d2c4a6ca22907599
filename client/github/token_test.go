package github

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/internal/platform/config"
)

func TestATokenGoesOnlyToItsKindOfHost(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for gh is a shell script")
	}
	// This gh hands out any token that it finds in its environment, and else the one stored for the host.
	programs := t.TempDir()
	script := "#!/bin/sh\necho \"$GH_TOKEN$GITHUB_TOKEN$GH_ENTERPRISE_TOKEN$GITHUB_ENTERPRISE_TOKEN\"stored for \"$4\"\n"
	require.NoError(t, os.WriteFile(filepath.Join(programs, "gh"), []byte(script), 0o700))
	t.Setenv("PATH", programs)

	const cloud, server = "GH_TOKEN GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"
	for _, c := range []struct{ url, set, want string }{
		{"", cloud + " " + server, "GH_TOKEN"},
		{"https://API.GitHub.com/", "GITHUB_TOKEN " + server, "GITHUB_TOKEN"},
		{"", server, "stored for github.com"},
		{"https://api.acme.ghe.com", cloud + " " + server, "GH_TOKEN"},
		{"https://api.acme.ghe.com", server, "stored for acme.ghe.com"},
		{"https://git.example.com/api/v3", cloud + " " + server, "GH_ENTERPRISE_TOKEN"},
		{"https://git.example.com", cloud + " GITHUB_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"},
		{"https://git.example.com", cloud, "stored for git.example.com"},
		{"https://github.com.example.com", cloud, "stored for github.com.example.com"},
		{"https://notghe.com", cloud, "stored for notghe.com"},
	} {
		for name := range strings.FieldsSeq(cloud + " " + server) {
			t.Setenv(name, "")
		}
		for name := range strings.FieldsSeq(c.set) {
			t.Setenv(name, name)
		}
		assert.Equal(t, c.want, findToken(t.Context(), Host(config.GitHub{URL: c.url}), os.Getenv), "%s with %s", c.url, c.set)
	}
}
