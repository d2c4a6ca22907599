package tracker

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/chronicle/chronicle/client/git"
	"github.com/chronicle/chronicle/client/git/gitrepo"
	"github.com/chronicle/chronicle/client/git/journal"
	"github.com/chronicle/chronicle/client/git/link"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	"github.com/chronicle/chronicle/internal/logparse/linehash"
)

// inspect looks in the working trees for edits that no commit holds. It compares the files with the last commit
// itself, since `git status` would run the programs that a repository's settings name.
func (u *update) inspect(ctx context.Context, edits []*storagev1.JournalEdit) (states link.InTree, whole bool, err error) {
	byRoot := map[string]map[string][]*storagev1.JournalEdit{}
	for _, edit := range edits {
		if byRoot[edit.GetRoot()] == nil {
			byRoot[edit.GetRoot()] = map[string][]*storagev1.JournalEdit{}
		}
		byRoot[edit.GetRoot()][edit.GetPath()] = append(byRoot[edit.GetRoot()][edit.GetPath()], edit)
	}
	states, whole = link.InTree{}, true
	for root, byPath := range byRoot {
		checkout, _ := gitrepo.Find(filepath.FromSlash(root))
		i := slices.IndexFunc(u.readable, func(clone *journal.Clone) bool { return clone.Dir == checkout.CommonDir })
		if i < 0 || filepath.ToSlash(checkout.Root) != root {
			continue
		}
		if err := u.inspectTree(checkout, byPath, states); err != nil {
			if whole = false; u.progressed && u.gitTime.Err() != nil {
				continue
			}
			if err := u.giveUp(ctx, u.readable[i], err); err != nil {
				return nil, false, err
			}
		}
	}
	return states, whole, nil
}

func (u *update) inspectTree(checkout gitrepo.Checkout, byPath map[string][]*storagev1.JournalEdit, states link.InTree) error {
	tree, paths := git.Clone{Dir: checkout.GitDir}, slices.Collect(maps.Keys(byPath))
	tracked := map[string]bool{}
	err := tree.AtHead(u.gitTime, paths, func(path string, contents []byte) {
		tracked[path] = true
		if now, known := u.linesOf(filepath.Join(checkout.Root, path)); known && contents != nil {
			compare(byPath[path], u.journal.Lines(linehash.All(string(contents))), now, states)
		}
	})
	if err != nil {
		return err
	}
	var present []string
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return tracked[path] }) {
		state := link.Scratch
		if _, err := os.Lstat(filepath.Join(checkout.Root, path)); err == nil {
			state, present = link.Uncommitted, append(present, path)
		}
		for _, edit := range byPath[path] {
			states[edit] = state
		}
	}
	if len(present) == 0 {
		return nil
	}
	// Git refuses to answer for a path beyond a symbolic link, and such a file is not in the repository either.
	beyondLink := func(path string) bool {
		folder := filepath.Dir(filepath.Join(checkout.Root, path))
		resolved, _ := filepath.EvalSymlinks(folder)
		root, _ := filepath.EvalSymlinks(checkout.Root)
		return resolved != filepath.Join(root, filepath.Dir(path))
	}
	outside := slices.DeleteFunc(slices.Clone(present), func(path string) bool { return !beyondLink(path) })
	ignored, err := tree.Ignored(u.gitTime, checkout.Root, slices.DeleteFunc(present, beyondLink))
	for _, path := range append(ignored, outside...) {
		for _, edit := range byPath[path] {
			states[edit] = link.Scratch
		}
	}
	return err
}

// linesOf returns the fingerprints of a file's lines, which are none if it was deleted. It reports false if it cannot tell.
func (u *update) linesOf(path string) ([]uint64, bool) {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > git.LargestFile {
		return nil, os.IsNotExist(err)
	}
	contents, err := os.ReadFile(path)
	return u.journal.Lines(linehash.All(string(contents))), err == nil
}

// compare says of each edit to a file whether it is part of how the file now differs from the last commit.
func compare(edits []*storagev1.JournalEdit, committed, now []uint64, states link.InTree) {
	// An edit that puts back what another took out adds nothing to the last commit.
	arrived := setOf(committed)
	for _, edit := range edits {
		for _, line := range edit.GetRemoved() {
			delete(arrived, line)
		}
	}
	maps.DeleteFunc(arrived, func(line uint64, _ bool) bool { return linehash.Weight(line) < linehash.Long })
	lost, gained := linehash.Changed(committed, now)
	removed, added := setOf(lost), setOf(gained)
	for _, edit := range edits {
		switch {
		case added.hasAny(edit.GetAdded()), removed.hasAny(edit.GetRemoved()):
			states[edit] = link.Uncommitted
		// The log may have only a part of the edit's lines, or it may be in a commit that was not read.
		case len(removed)+len(added) == 0 && !arrived.hasAny(edit.GetAdded()):
			states[edit] = link.Gone
		}
	}
}

type lineSet map[uint64]bool

func setOf(lines []uint64) lineSet {
	set := make(lineSet, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}

func (s lineSet) hasAny(lines []uint64) bool {
	return slices.ContainsFunc(lines, func(line uint64) bool { return s[line] })
}
