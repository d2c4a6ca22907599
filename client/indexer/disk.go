package indexer

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/chronicle/chronicle/client/git/gitrepo"
)

// A disk says what the paths in logs lead to on this machine. It looks at each folder once.
type disk struct {
	// home is the user's. A repository of dotfiles there is no parent of the projects below it.
	home    string
	folders sync.Map
}

// A location is what a path leads to.
type location struct {
	// target is the path with its links resolved, as far as it exists.
	target           string
	exists, isFolder bool
	// repositories are those that it is in, nested ones and the ones around them.
	repositories []string
}

// folder is like look, for a path that many others share.
func (d *disk) folder(path string) location {
	if known, ok := d.folders.Load(path); ok {
		return known.(location)
	}
	l := d.look(path)
	d.folders.Store(path, l)
	return l
}

// look returns what a clean path leads to.
func (d *disk) look(path string) location {
	// A relative path says nothing, and on Windows a mere look at a UNC path signs in to the host that it names.
	if !filepath.IsAbs(path) || strings.HasPrefix(filepath.ToSlash(path), "//") {
		return location{target: path}
	}
	if filepath.Dir(path) == path {
		return location{target: path, exists: true, isFolder: true}
	}
	parent := d.folder(filepath.Dir(path))
	l := location{target: filepath.Join(parent.target, filepath.Base(path)), repositories: parent.repositories}
	if !parent.isFolder {
		return l
	}
	info, err := os.Lstat(l.target)
	if err != nil {
		return l
	}
	if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // a junction on Windows is irregular
		if target, err := filepath.EvalSymlinks(l.target); err == nil && target != l.target {
			linked := d.folder(target)
			linked.repositories = slices.Concat(l.repositories, linked.repositories)
			return linked
		}
	}
	if l.exists, l.isFolder = true, info.IsDir(); !l.isFolder || path == d.home {
		return l
	}
	if _, err := os.Lstat(filepath.Join(l.target, ".git")); err == nil {
		checkout, _ := gitrepo.Find(l.target)
		l.repositories = slices.Concat(l.repositories, []string{checkout.Repository})
	}
	return l
}
