package tracker

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/chronicle/chronicle/client/git/gitrepo"
	"github.com/chronicle/chronicle/client/git/journal"
)

// A place is the working tree that a folder is in, or was in. It is zero outside any.
type place struct {
	journal.Folder
	// present is true if the working tree is still on this machine, and remembered if only the journal knows of it.
	present, remembered bool
	// around is the repository that the disk gives for a remembered folder, which is that of a folder above it.
	around string
}

// project names the place's repository as the journal does.
func (p place) project() string { return cmp.Or(strings.ToLower(p.Repository), p.Clone) }

// places finds working trees on disk or, once they are removed, in what was seen before.
type places struct {
	known map[string]journal.Folder
	// learned has what is not in the journal yet.
	learned  []journal.Folder
	byFolder map[string]place
}

func newPlaces(known []journal.Folder) *places {
	p := &places{known: map[string]journal.Folder{}, byFolder: map[string]place{}}
	for _, folder := range known {
		p.known[folder.Root] = folder
	}
	return p
}

func (p *places) of(folder string) place {
	found, ok := p.byFolder[folder]
	if !ok && gitrepo.IsLocal(folder) {
		found = p.find(filepath.Clean(folder))
		p.byFolder[folder] = found
	}
	return found
}

func (p *places) find(folder string) place {
	checkout, onDisk := gitrepo.FindLogged(folder)
	found := place{Folder: journal.Folder{Root: checkout.Root, Remote: checkout.Remote, Clone: checkout.CommonDir}, present: onDisk && isFolder(checkout.Root)}
	if !onDisk || checkout.Gone {
		if known, ok := p.removed(folder); ok {
			return place{Folder: known, remembered: true, around: checkout.Repository}
		}
	}
	if found.present && p.known[found.Root] != found.Folder {
		p.known[found.Root], p.learned = found.Folder, append(p.learned, found.Folder)
	}
	return found
}

// removed returns the nearest working tree that a folder was seen to be in, if that is no longer one.
func (p *places) removed(folder string) (journal.Folder, bool) {
	for above := folder; above != filepath.Dir(above); above = filepath.Dir(above) {
		if known, ok := p.known[above]; ok {
			checkout, _ := gitrepo.Find(above)
			return known, checkout.Root != above
		}
	}
	return journal.Folder{}, false
}
