package blame

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/chronicle/chronicle/client/git"
	"github.com/chronicle/chronicle/client/git/gitrepo"
)

// lineRange matches ":12", ":12-20", a compiler's ":12:5" and a forge's "#L12-L20".
var lineRange = regexp.MustCompile(`(?::|#L)(\d{1,9})(?:[-,]L?(\d{1,9})|:\d+)?:?$`)

// A file is the one that is asked about, as it is on disk.
type file struct {
	gitrepo.Checkout
	// path is relative to the root, with forward slashes.
	path  string
	lines []string
	// first and last are the lines that are asked about, counted from 1.
	first, last int
}

// open reads the file of a place such as ledger/round.go:12-20, from a folder.
func open(folder, place string) (*file, error) {
	resolve := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(folder, name)
	}
	f, name := &file{first: 1}, place
	if _, err := os.Lstat(resolve(place)); err != nil { // a name may itself end like a range
		if m := lineRange.FindStringSubmatch(place); m != nil {
			name = strings.TrimSuffix(place, m[0])
			f.first, _ = strconv.Atoi(m[1])
			if f.last = f.first; m[2] != "" {
				f.last, _ = strconv.Atoi(m[2])
			}
			if f.first == 0 || f.last < f.first {
				return nil, fmt.Errorf("%s is not a range of lines; they count from 1, as in %s:12-20", strings.TrimLeft(m[0], ":#"), name)
			}
		}
	}
	whole, err := filepath.EvalSymlinks(resolve(name))
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s", name)
	} else if err != nil {
		return nil, err
	}
	if f.lines, err = readLines(whole, name); err != nil {
		return nil, err
	}
	var inClone bool
	if f.Checkout, inClone = gitrepo.Find(filepath.Dir(whole)); !inClone {
		return nil, fmt.Errorf("%s is not in a git repository; `chronicle search %[1]s` finds the sessions that touched it", name)
	}
	if whole, err = filepath.Abs(whole); err == nil {
		whole, err = filepath.Rel(f.Root, whole)
	}
	if f.path = filepath.ToSlash(whole); f.last > 0 && f.first > len(f.lines) {
		return nil, fmt.Errorf("%s has no line %d; its last is %d", name, f.first, len(f.lines))
	}
	if f.last == 0 || f.last > len(f.lines) {
		f.last = len(f.lines)
	}
	return f, err
}

func readLines(path, name string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", name)
	case info.Size() > git.LargestFile:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, git.LargestFile>>20)
	}
	contents, err := os.ReadFile(path)
	return splitLines(contents), err
}

// splitLines drops the ends of the lines, which git may have converted.
func splitLines(contents []byte) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(string(contents), "\ufeff")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
