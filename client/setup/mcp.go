package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/claudecode"
	"github.com/chronicle/chronicle/client/sources/copilotcli"
	"github.com/chronicle/chronicle/client/sources/vscodechat"
	"github.com/chronicle/chronicle/internal/session/agent"
)

const serverName = "chronicle"

// MCP returns the files that give each agent on a machine `program mcp` as an MCP server, or
// that take it away. It leaves out a file in which the person has pointed that name at a gateway.
func MCP(m sources.Machine, program string, remove bool) []File {
	var files []File
	add := func(id, folder, path, key string, server map[string]any) {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return
		}
		theirs := registered(path, key)
		if theirs["url"] != nil {
			return
		}
		// What the person added to the entry stays, and only the program's place is put right.
		entry := Entry{Path: []string{key, serverName}, Value: server}
		if theirs["command"] != nil && !remove {
			entry = Entry{Path: []string{key, serverName, "command"}, Value: program}
		}
		files = append(files, File{Agent: id, Path: path, Blank: "{}\n", Entries: []Entry{entry}})
	}
	stdio := func() map[string]any {
		return map[string]any{"type": "stdio", "command": program, "args": []string{"mcp"}}
	}

	if homes := copilotcli.InHomes(m, ""); len(homes) > 0 {
		server := stdio()
		server["tools"] = []string{"*"}
		add(agent.CopilotCLI, homes[0], filepath.Join(homes[0], "mcp-config.json"), "mcpServers", server)
	}
	for _, user := range (vscodechat.Source{}).Places(m) {
		add(agent.VSCode, user, filepath.Join(user, "mcp.json"), "servers", stdio())
	}
	add(agent.ClaudeCode, claudecode.Home(m), filepath.Join(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home), ".claude.json"), "mcpServers", stdio())
	return files
}

// registered returns the entry that a file has under Chronicle's name. Plan reports a file that cannot be read.
func registered(path, key string) map[string]any {
	text, _ := os.ReadFile(path)
	text, _ = hujson.Standardize(bytes.TrimPrefix(text, []byte(byteOrderMark)))
	var file map[string]json.RawMessage
	var servers map[string]map[string]any
	if json.Unmarshal(text, &file) != nil || json.Unmarshal(file[key], &servers) != nil {
		return nil
	}
	return servers[serverName]
}
