package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Ref is a name for a commit.
type Ref struct {
	// Name is in full, such as refs/remotes/origin/main.
	Name string `json:"name"`
	SHA  string `json:"sha"`
	// Target is the ref that a symbolic one, such as refs/remotes/origin/HEAD, stands for.
	Target string `json:"target,omitempty"`
}

// Refs returns the clone's refs, without tags, notes and the stash, and the HEAD of each working tree that is on no branch.
func (c Clone) Refs(ctx context.Context) ([]Ref, error) {
	listing, err := c.output(ctx, "", "for-each-ref", "--format=%(objectname) %(refname) %(symref)")
	if err != nil {
		return nil, err
	}
	var refs []Ref
	for line := range strings.Lines(listing) {
		fields := append(strings.Fields(strings.ToValidUTF8(line, "\ufffd")), "", "", "")
		if name := fields[1]; name != "refs/stash" && !strings.HasPrefix(name, "refs/notes/") && !strings.HasPrefix(name, "refs/tags/") {
			refs = append(refs, Ref{Name: name, SHA: fields[0], Target: fields[2]})
		}
	}
	for _, dir := range c.worktreeDirs() {
		if head, _ := os.ReadFile(filepath.Join(dir, "HEAD")); IsSHA(strings.TrimSpace(string(head))) {
			refs = append(refs, Ref{Name: "HEAD", SHA: strings.TrimSpace(string(head))})
		}
	}
	return refs, nil
}

// IsSHA reports whether text is an object's whole name, in either of git's hashes.
func IsSHA(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// worktreeDirs returns git's folder for each of the clone's working trees.
func (c Clone) worktreeDirs() []string {
	dirs := []string{c.Dir}
	linked, _ := os.ReadDir(filepath.Join(c.Dir, "worktrees")) // most clones have none
	for _, entry := range linked {
		dirs = append(dirs, filepath.Join(c.Dir, "worktrees", entry.Name()))
	}
	return dirs
}

// RefFiles returns the files and folders of which one changes whenever a ref does. Git replaces a ref's
// file and never writes into it, so its folder tells.
func (c Clone) RefFiles() []string {
	paths := []string{filepath.Join(c.Dir, "packed-refs"), filepath.Join(c.Dir, "reftable"), filepath.Join(c.Dir, "shallow")}
	for _, dir := range c.worktreeDirs() {
		paths = append(paths, filepath.Join(dir, "HEAD"), filepath.Join(dir, "logs", "HEAD"))
	}
	_ = filepath.WalkDir(filepath.Join(c.Dir, "refs"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			if entry.Name() == "tags" && filepath.Dir(path) == filepath.Join(c.Dir, "refs") {
				return fs.SkipDir
			}
			paths = append(paths, path)
		}
		return nil // a folder that cannot be read is one that git cannot have changed
	})
	return paths
}

// Shallow returns the commits whose parents a shallow clone lacks. Each looks as if it had added every file.
func (c Clone) Shallow() []string {
	listing, _ := os.ReadFile(filepath.Join(c.Dir, "shallow")) // a whole clone has no such file
	return strings.Fields(string(listing))
}

// User returns the address and the name under which the person commits here, of which either may be missing.
func (c Clone) User(ctx context.Context) ([]string, error) {
	listing, err := c.output(ctx, "", "config", "--get-regexp", `^user\.(email|name)$`)
	if answersNo(err) {
		return nil, nil
	}
	var names []string
	for line := range strings.Lines(listing) {
		_, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		names = append(names, value)
	}
	return names, err
}
