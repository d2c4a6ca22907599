package sources

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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

// FilesIn lists, as logs, the files in a folder whose names end in suffix.
func FilesIn(folder, suffix string) ([]Log, error) {
	entries, err := ReadFolder(folder)
	var logs []Log
	for _, entry := range entries {
		if !entry.IsDir() && strings.HasSuffix(entry.Name(), suffix) {
			logs = append(logs, Log{Path: folder + string(filepath.Separator) + entry.Name()})
		}
	}
	return logs, err
}

// Stem returns a file's name without its folder and extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
