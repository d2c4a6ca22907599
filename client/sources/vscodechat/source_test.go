package vscodechat

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/sourcetest"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestFind(t *testing.T) {
	for _, test := range []struct{ goos, variable, user string }{
		{"linux", "", ".config/Code/User"},
		{"linux", "XDG_CONFIG_HOME", "moved/Code - Insiders/User"},
		{"linux", "", ".vscode-server/data/User"},
		{"darwin", "", "Library/Application Support/Code/User"},
		{"windows", "", "AppData/Roaming/VSCodium/User"},
		{"windows", "APPDATA", "moved/Code/User"},
	} {
		home := t.TempDir()
		write := func(name string) string { return sourcetest.Write(t, home, test.user+"/"+name, "") }
		companions := []string{write("workspaceStorage/h/workspace.json")}
		want := []sources.Log{
			{Path: write("globalStorage/emptyWindowChatSessions/e.json")},
			{Path: write("workspaceStorage/h/chatSessions/a.jsonl"), Companions: companions},
			{Path: write("workspaceStorage/h/chatSessions/b.json"), Companions: companions},
		}
		write("workspaceStorage/h/chatSessions/a.json")
		write("workspaceStorage/.DS_Store")
		write("globalStorage/transferredChatSessions/t.json")
		logs, err := Source{}.Find(sourcetest.Machine(test.goos, home, map[string]string{test.variable: filepath.Join(home, "moved")}))
		require.NoError(t, err)
		assert.Equal(t, want, logs, test.user)
	}
}

func TestRecognize(t *testing.T) {
	for head, want := range map[string]bool{
		empty:               true,
		"junk\n" + ask("a"): true,
		"{\n \"responderUsername\": \"x\",\n \"requests\": [":   true,
		`{"type":"session.start","data":{"vscodeVersion":"1"}}`: false,
		`{"sessionId":"a","chatMessages":[]}`:                   false,
		`{"name":"api collection","requests":[]}`:               false,
	} {
		_, ok := Source{}.Recognize("chat.json", []byte(head))
		assert.Equal(t, want, ok, head)
	}
}

func TestDocuments(t *testing.T) {
	const export = `{"requests":[{"requestId":"request_ab","timestamp":1780000000000,"message":"a"},` + "\n" + `{"message":"b"}]}`
	got := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "chat.json", export))
	assert.Equal(t, "ab", got.Got.Id)
	assert.Equal(t, chroniclev1.Fidelity_FIDELITY_TRANSCRIPT, got.Fidelity)
	assert.EqualValues(t, 1780000000, got.Got.StartTime.Seconds)

	cut := sourcetest.Read(t, Source{}, sourcetest.Write(t, t.TempDir(), "chatSessions/s1.json", export[:len(export)-5]))
	assert.Equal(t, []string{"a"}, cut.Prompts())
	assert.Equal(t, "s1", cut.Got.Id)
	assert.Equal(t, []int{2}, cut.DamagedLines)

	for _, content := range []string{"\x89PNG", `{"a":1}`, `[]`} {
		log := sources.Log{Path: sourcetest.Write(t, t.TempDir(), "a.json", content)}
		assert.ErrorIs(t, Source{}.Read(t.Context(), log, sourcetest.Keep, &sourcetest.Sink{}), sources.ErrNotALog)
	}
}

func TestFilePath(t *testing.T) {
	for text, want := range map[string]string{
		"file:///home/ana/my%20c++":             "/home/ana/my c++",
		"file:///C%3A/src/app":                  `c:\src\app`,
		"file://wsl.localhost/Ubuntu/home":      `\\wsl.localhost\Ubuntu\home`,
		"vscode-remote://wsl%2BUbuntu/home/ana": "/home/ana",
		"vscode-userdata:///settings.json":      "",
		"untitled:Untitled-1":                   "",
	} {
		assert.Equal(t, want, parseURI(text).filePath(), text)
	}
}

func TestRepository(t *testing.T) {
	dir := t.TempDir()
	sourcetest.Write(t, dir, "kiln/.git/HEAD", "ref: refs/heads/today")
	sourcetest.Write(t, dir, "kiln/.git/config", "[remote \"origin\"]\nurl = git@h.io:acme/kiln")
	sourcetest.Write(t, dir, "kiln/.git/logs/HEAD", "a b Ana <a@b> 1790000000 +0000\tcheckout: moving from then to today")
	sourcetest.Write(t, dir, "all.code-workspace", "{\"folders\": [ // main\n{\"path\": \"kiln\"},]}")
	at := "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")
	for _, test := range []struct{ workspace, change, want string }{
		{`{"folder":"file://` + at + `/kiln"}`, "", "acme/kiln then"},
		{`{"workspace":"file://` + at + `/all.code-workspace"}`, "", "acme/kiln then"},
		{`{"folder":"vscode-remote://ssh-remote%2Bbox` + at + `/kiln"}`, "", " "},
		{`{"folder":"vscode-vfs://github/acme/web"}`, "", "acme/web "},
		{"junk", `{"kind":1,"k":["repoData"],"v":{"remoteUrl":"https://h.io/acme/pay.git","localBranch":"fix"}}`, "acme/pay fix"},
	} {
		sourcetest.Write(t, dir, "h/workspace.json", test.workspace)
		got := sourcetest.Read(t, Source{}, sourcetest.Write(t, dir, "h/chatSessions/s1.jsonl", empty+"\n"+ask("a")+"\n"+test.change))
		assert.Equal(t, test.want, got.Got.Repository+" "+got.Got.Branch, test.workspace)
	}
}
