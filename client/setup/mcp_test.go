package setup

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/chronicle/chronicle/client/sources"
)

func machineWith(t *testing.T, folders ...string) sources.Machine {
	m := sources.Machine{OS: "linux", Home: t.TempDir(), Getenv: func(string) string { return "" }}
	for _, folder := range folders {
		require.NoError(t, os.MkdirAll(filepath.Join(m.Home, folder), 0o700))
	}
	return m
}

func TestEachAgentGetsTheServerInItsOwnFormat(t *testing.T) {
	m := machineWith(t, ".copilot", ".config/Code/User", ".claude")
	const entry = `"chronicle":{"type":"stdio","command":"/opt/my tools/chronicle","args":["mcp"]`
	want := map[string]string{
		".copilot/mcp-config.json":   `{"mcpServers":{` + entry + `,"tools":["*"]}}}`,
		".config/Code/User/mcp.json": `{"servers":{` + entry + `}}}`,
		".claude.json":               `{"mcpServers":{` + entry + `}}}`,
	}
	files := MCP(m, "/opt/my tools/chronicle", false)
	require.Len(t, files, len(want))
	for _, f := range files {
		name, _ := filepath.Rel(m.Home, f.Path)
		assert.JSONEq(t, want[filepath.ToSlash(name)], apply(t, f, false), name)
	}
}

func TestOtherServersAndThePersonsOwnChangesStay(t *testing.T) {
	m := machineWith(t, ".config/Code/User")
	path := filepath.Join(m.Home, ".config/Code/User/mcp.json")
	run := func(program string, remove bool) string { return apply(t, MCP(m, program, remove)[0], remove) }

	original := "\ufeff{\r\n\t// mine\r\n\t\"servers\": {\r\n\t\t\"other\": {\"command\": \"x\"}\r\n\t},\r\n\t\"inputs\": []\r\n}\r\n"
	require.NoError(t, os.WriteFile(path, []byte(original), 0o600))
	assert.Equal(t, run("/old/chronicle", false), run("/old/chronicle", false))
	assert.Equal(t, original, run("/old/chronicle", true))

	require.NoError(t, os.WriteFile(path, []byte(`{"servers": {"chronicle": {"command": "/old/chronicle", "args": ["mcp", "--local"]}}}`), 0o600))
	assert.JSONEq(t, `{"command":"/new/chronicle","args":["mcp","--local"]}`, gjson.Get(run("/new/chronicle", false), "servers.chronicle").Raw)

	require.NoError(t, os.WriteFile(path, []byte(`{"servers": {"chronicle": {"type": "http", "url": "https://chronicle.example.com/mcp"}}}`), 0o600))
	assert.Empty(t, MCP(m, "/new/chronicle", false))
	assert.Empty(t, MCP(m, "/new/chronicle", true))
}
