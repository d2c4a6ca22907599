// Package gitrepo says which repository and branch a folder is on. It reads git's files and never runs git.
package gitrepo

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/chronicle/chronicle/internal/session/gitremote"
)

// A Checkout is a working tree as it is now.
type Checkout struct {
	// Remote is origin, else upstream, else the first remote. It is zero if none is on a host.
	gitremote.Remote
	// Root is the top of the working tree.
	Root string
	// Branch is empty when HEAD is detached.
	Branch string
	// Upstream is the remote of that name, which a fork's pull requests go to.
	Upstream gitremote.Remote
	// GitDir is git's folder for this working tree, and CommonDir the one that all the clone's working trees share.
	GitDir, CommonDir string
	// Gone is true if the folder that was asked about no longer exists. Branch and GitDir are then empty.
	Gone bool
}

// Find returns the checkout that a folder is in, be it a clone, a worktree or a submodule.
// It reports false outside a repository, and for a folder that does not exist.
func Find(folder string) (Checkout, bool) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return Checkout{}, false
	}
	root, err := filepath.Abs(folder)
	if err != nil {
		return Checkout{}, false
	}
	for {
		gitDir := filepath.Join(root, ".git")
		if target, ok := strings.CutPrefix(readFile(gitDir), "gitdir:"); ok {
			gitDir = resolve(root, strings.TrimSpace(target))
		}
		if head := readFile(filepath.Join(gitDir, "HEAD")); head != "" {
			shared := resolve(gitDir, readFile(filepath.Join(gitDir, "commondir")))
			remote, upstream := Remotes(shared)
			return Checkout{Remote: remote, Upstream: upstream, Root: root, Branch: branch(head), GitDir: gitDir, CommonDir: shared}, true
		}
		parent := filepath.Dir(root)
		if parent == root {
			return Checkout{}, false
		}
		root = parent
	}
}

func branch(head string) string {
	name, ok := strings.CutPrefix(head, "ref: refs/heads/")
	if !ok || name == ".invalid" { // the placeholder of a repository that keeps its refs in a reftable
		return ""
	}
	return strings.ToValidUTF8(name, "\ufffd")
}

// Remotes returns the Remote and the Upstream of the clone that has a CommonDir.
func Remotes(commonDir string) (main, upstream gitremote.Remote) {
	var section string
	var first gitremote.Remote
	byName := map[string]gitremote.Remote{}
	for line := range strings.Lines(readFile(filepath.Join(commonDir, "config"))) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			section, line, _ = strings.Cut(header, "]")
		}
		kind, name, _ := strings.Cut(section, " ")
		key, value, _ := strings.Cut(line, "=")
		if !strings.EqualFold(kind, "remote") || !strings.EqualFold(strings.TrimSpace(key), "url") {
			continue
		}
		if remote, ok := gitremote.Parse(configValue(value)); ok {
			name = strings.Trim(name, `" `)
			byName[name], first = cmp.Or(byName[name], remote), cmp.Or(first, remote)
		}
	}
	return cmp.Or(byName["origin"], byName["upstream"], first), byName["upstream"]
}

// configValue drops a value's quotes or its trailing comment.
func configValue(value string) string {
	value = strings.TrimSpace(value)
	if quoted, ok := strings.CutPrefix(value, `"`); ok {
		value, _, _ = strings.Cut(quoted, `"`)
	} else if comment := strings.IndexAny(value, "#;"); comment >= 0 {
		value = value[:comment]
	}
	return value
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// readFile returns the trimmed text of one of git's small files, or nothing if it cannot be read.
func readFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, 16<<20))
	return strings.TrimSpace(string(text))
}
