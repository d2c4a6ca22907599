package indexer

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
	"github.com/chronicle/chronicle/internal/session/exclusion"
)

func TestExclusionsHoldWhereverAPlaceIsTouched(t *testing.T) {
	home := t.TempDir()
	for name, content := range map[string]string{
		"personal/will.md": "", "work/notes.md": "", "disk/vault/key": "",
		"deal/.git/HEAD": "ref: refs/heads/main", "deal/.git/config": "[remote \"origin\"]\nurl = git@github.com:acme/secret-deal.git",
		"deal/lib/.git/HEAD": "ref: refs/heads/main", "deal/lib/.git/config": "[remote \"origin\"]\nurl = git@github.com:acme/lib.git",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(content), 0o600))
	}
	for link, target := range map[string]string{"work/mine": "personal", "work/will.md": "personal/will.md", "work/target": "deal/lib", "vault": "disk/vault"} {
		require.NoError(t, os.Symlink(filepath.Join(home, target), filepath.Join(home, link)))
	}
	rules := exclusion.OnMachine(&chroniclev1.Exclusions{Repositories: []string{"acme/secret-*"}, Folders: []string{"~/personal", "~/vault", "~/gone", `D:\Private`}}, home)
	edit := func(path string) *chroniclev1.ToolCall { return toolcall.OnFiles("edit", toolcall.Edit, path) }
	run := func(command string) *chroniclev1.ToolCall {
		return &chroniclev1.ToolCall{Kind: chroniclev1.ToolKind_TOOL_KIND_SHELL, Command: command}
	}
	work := home + "/work"
	for _, c := range []struct {
		cwd      string
		call     *chroniclev1.ToolCall
		excluded bool
	}{
		{work, edit("notes.md"), false},
		{home, run("ls work && echo personal"), false},
		{home, edit("personal-notes/a.md"), false},
		{home, edit("personal/will.md"), true},
		{work, edit("../personal/new/a.md"), true},
		{work, edit("~/gone/a.md"), true},
		{work, edit("will.md"), true},
		{work + "/mine", nil, true},
		{home + "/disk/vault", nil, true},
		{work, toolcall.OnFiles("grep", chroniclev1.ToolKind_TOOL_KIND_SEARCH, "~/gone"), true},
		{work, run(`wc -l "$HOME/personal/will.md"`), true},
		{work, run("cd .. && ls personal"), true},
		{work, run("date > mine/today"), true},
		{home, edit("deal/price.md"), true},
		{home + "/deal/lib", nil, true},
		{work, edit("target/a.go"), true},
		{`D:\Work`, edit(`..\private\a.md`), true},
	} {
		f, copied, session := newFootprint(&disk{home: home}), &chroniclev1.Copy{}, &chroniclev1.SessionCopies{}
		f.addTurn(&chroniclev1.Turn{Workspace: &chroniclev1.Workspace{Cwd: c.cwd}, ToolCalls: []*chroniclev1.ToolCall{c.call}})
		f.describe(copied)
		exclusion.Describe(session, copied)
		assert.Equal(t, c.excluded, exclusion.Reason(rules, session) != "", "in %s: %v", c.cwd, c.call)
	}

	f, copied := newFootprint(&disk{home: home}), &chroniclev1.Copy{}
	f.addCommands(work, "login wJalr/K7MDENG/bPx /c2VjcmV0/dG9v/x")
	for i := range 2 * mostFolders {
		f.addFolder(fmt.Sprint(home, "/personal/", i))
	}
	f.describe(copied)
	assert.Equal(t, []string{home + "/personal", work}, copied.GetFolders(), "no word that may be a secret, and parents in place of too many folders")
}
