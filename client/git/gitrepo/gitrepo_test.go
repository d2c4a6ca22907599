package gitrepo

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFind(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"clone/.git/HEAD":                  "ref: refs/heads/main\n",
		"clone/.git/config":                "[remote \"fork\"]\n\turl = git@h.io:me/shop\n[remote \"origin\"]\n\tURL = git@h.io:acme/shop.git ; ours\n",
		"clone/.git/logs/HEAD":             "a1 b2 Ana B <a@b> 100 +0000\tcheckout: moving from old to b2\nb2 c3 Ana <a@b> 200 +0000\tcheckout: moving from b2 to main\n",
		"clone/.git/worktrees/w/HEAD":      "ref: refs/heads/fix/x\n",
		"clone/.git/worktrees/w/commondir": "../..\n",
		"clone/pkg/a.go":                   "",
		"tree/.git":                        "gitdir: ../clone/.git/worktrees/w\n",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	clone, ok := Find(filepath.Join(dir, "clone", "pkg"))
	require.True(t, ok)
	assert.Equal(t, []string{"h.io", "acme/shop", "main", filepath.Join(dir, "clone")}, []string{clone.Host, clone.Repository, clone.Branch, clone.Root})
	for seconds, want := range map[int64]string{50: "old", 150: "", 250: "main"} {
		assert.Equal(t, want, clone.Branches().At(time.Unix(seconds, 0)))
	}

	tree, _ := Find(filepath.Join(dir, "tree"))
	assert.Equal(t, clone.Remote, tree.Remote)
	assert.Equal(t, "fix/x", tree.Branch)

	for folder, root := range map[string]string{"clone/gone/deeper": "clone", "clone/.worktrees/gone": "clone/.worktrees/gone", "clone__worktrees/gone": "clone__worktrees/gone"} {
		gone, _ := FindLogged(filepath.Join(dir, folder))
		assert.Equal(t, []any{clone.Remote, filepath.Join(dir, root), true}, []any{gone.Remote, gone.Root, gone.Gone}, folder)
	}
	for _, folder := range []string{filepath.Join(dir, "gone"), ".", "", "/" + filepath.ToSlash(clone.Root)} {
		_, ok = FindLogged(folder)
		assert.False(t, ok, folder)
	}
}
