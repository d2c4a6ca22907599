// Package setup adds Chronicle to the agents' settings files, and takes it out again. Those files are
// their owners': everything else in them stays as it is, down to its comments and layout.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// A File is one agent's JSON settings file, with what Chronicle wants in it.
type File struct {
	// Agent is the agent's id.
	Agent string
	Path  string
	// Blank is the file with nothing in it. One that removal leaves like that is deleted.
	Blank   string
	Entries []Entry
}

// An Entry is one value in a file.
type Entry struct {
	// Path is the keys that lead to the value or, if Ours is set, to the list that it is an item of.
	Path  []string
	Value any
	// Ours recognises such an item, as this or an earlier version wrote it.
	Ours func(item []byte) bool
}

// A Change is what is to become of a file.
type Change struct {
	File
	// Before and After are nil where the file does not exist.
	Before, After []byte
}

// Needed reports whether the file is not yet as it should be.
func (c Change) Needed() bool { return !bytes.Equal(c.Before, c.After) }

const byteOrderMark = "\ufeff"

// Plan works out the change that adds the entries or, with remove, takes them out. It writes nothing.
func (f File) Plan(remove bool) (Change, error) {
	before, err := os.ReadFile(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Change{}, err
	}
	change := Change{File: f, Before: before, After: before}
	text, marked := bytes.CutPrefix(before, []byte(byteOrderMark))
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte(f.Blank)
	}
	d, err := parse(text)
	for _, entry := range f.Entries {
		if err == nil {
			err = d.edit(entry, remove)
		}
	}
	if err != nil {
		return Change{}, fmt.Errorf("%s was left as it is: %w", f.Path, err)
	}
	switch after := d.root.Pack(); {
	case bytes.Equal(after, text):
	case remove && string(after) == f.Blank:
		change.After = nil
	case marked:
		change.After = append([]byte(byteOrderMark), after...)
	default:
		change.After = after
	}
	return change, nil
}

// Apply writes the file in one step. It keeps the file's permissions, and follows a link to it.
func (c Change) Apply() error {
	if !c.Needed() {
		return nil
	}
	path, mode := c.Path, fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return fmt.Errorf("%s is read-only", path)
		}
	}
	after := c.After
	if after == nil {
		if info, err := os.Lstat(c.Path); err == nil && info.Mode().IsRegular() {
			return os.Remove(path)
		}
		after = []byte(c.Blank)
	}
	return statefile.Replace(path, after, mode)
}
