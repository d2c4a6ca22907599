package sources

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// ReadFolder lists a folder by name, as Find needs it: one that does not exist is empty.
func ReadFolder(path string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(path)
	if Missing(err) {
		return nil, nil
	}
	return entries, err
}

// Missing reports whether err says that there is nothing at a path, as opposed to something unreadable.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
