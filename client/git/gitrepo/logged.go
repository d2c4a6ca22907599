package gitrepo

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// worktreesBeside matches a folder such as shop.worktrees, where editors and agents keep the worktrees of shop.
var worktreesBeside = regexp.MustCompile(`(?i)^(.+?)[._-]+worktrees?$`)

// FindLogged is Find for a path taken from a log. A folder that is gone, as a removed worktree is, takes
// the repository of the nearest folder above it, or of the clone that a folder of worktrees is named after.
//
// It looks only at absolute local paths: a relative one says nothing, and on Windows a mere look at a UNC
// path signs in to the host that it names.
func FindLogged(folder string) (Checkout, bool) {
	if !IsLocal(folder) {
		return Checkout{}, false
	}
	folder = filepath.Clean(folder)
	for above := folder; above != filepath.Dir(above); above = filepath.Dir(above) {
		if name := worktreesBeside.FindStringSubmatch(filepath.Base(above)); name != nil && above != folder && !exists(folder) {
			clone := filepath.Join(filepath.Dir(above), name[1])
			if checkout, ok := Find(clone); ok && checkout.Root == clone {
				return checkout.goneAt(folder), true
			}
		}
		if !exists(above) {
			continue
		}
		checkout, ok := Find(above)
		switch {
		case !ok || above == folder:
			return checkout, ok
		case strings.Contains(strings.ToLower(strings.TrimPrefix(folder, checkout.Root)), "worktree"):
			return checkout.goneAt(folder), true
		default:
			return checkout.goneAt(checkout.Root), true
		}
	}
	return Checkout{}, false
}

func (c Checkout) goneAt(root string) Checkout {
	c.Root, c.Branch, c.GitDir, c.Gone = root, "", "", true
	return c
}

// IsLocal reports whether a path from a log is one that it is safe to look at.
func IsLocal(path string) bool {
	return filepath.IsAbs(path) && !strings.HasPrefix(filepath.ToSlash(path), "//")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Within reports whether a path is a folder or is below it. They may be of any operating system.
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimRight(folder, `/\`))
	return ok && folder != "" && (rest == "" || rest[0] == '/' || rest[0] == '\\')
}
