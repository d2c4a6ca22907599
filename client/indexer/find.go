package indexer

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/sources/logfile"
)

// find lists the logs in the usual places.
func (x *Indexer) find() (jobs []job, problems []Problem) {
	for _, source := range x.Sources {
		logs, err := source.Find(x.Machine)
		jobs = slices.Grow(jobs, len(logs))
		for _, log := range logs {
			jobs = append(jobs, job{source: source, log: log})
		}
		for _, cause := range causes(err) {
			problem := problemOf(source.Name(), cause)
			problem.Source = source.Name()
			problems = append(problems, problem)
		}
	}
	return x.statAll(jobs), problems
}

// causes takes joined errors apart.
func causes(err error) (all []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return slices.DeleteFunc([]error{err}, func(err error) bool { return err == nil })
	}
	for _, part := range joined.Unwrap() {
		all = append(all, causes(part)...)
	}
	return all
}

// problemOf describes an error about a path without saying the path twice.
func problemOf(path string, err error) Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		path, err = pathErr.Path, pathErr.Err
	}
	return Problem{Path: path, Cause: strings.TrimPrefix(err.Error(), path+": "), Whole: true}
}

// named lists the logs among files and folders that a person chose.
func (x *Indexer) named(paths []string) (jobs []job, problems []Problem) {
	seen := map[string]bool{}
	for _, root := range paths {
		before := len(seen) + len(problems)
		visit := func(path string, named bool) {
			j, err := x.recognize(path)
			switch {
			case (errors.Is(err, errUnknown) || errors.Is(err, errEmpty)) && !named:
			case errors.Is(err, errUnknown):
				problems = append(problems, Problem{Path: path, Cause: x.unsupported("it is in no supported format"), Whole: true})
			case err != nil:
				problems = append(problems, problemOf(path, err))
			case !seen[j.log.Path]:
				seen[j.log.Path], jobs = true, append(jobs, j)
			default:
				before--
			}
		}
		root, err := filepath.Abs(root)
		var info fs.FileInfo
		if err == nil {
			info, err = os.Stat(root)
		}
		if err != nil {
			problems = append(problems, problemOf(root, err))
			continue
		}
		if !info.IsDir() {
			visit(root, true)
			continue
		}
		// The separator makes the walk enter a folder that was named through a link. The callback never fails.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, item fs.DirEntry, err error) error {
			switch {
			case err != nil:
				problems = append(problems, problemOf(path, err))
			case item.IsDir() && slices.Contains([]string{".git", "node_modules"}, item.Name()):
				return fs.SkipDir
			case item.Type().IsRegular() && slices.Contains([]string{".jsonl", ".json", ".ndjson", ".zst", ".db", ".vscdb", ".log", ".txt"}, strings.ToLower(filepath.Ext(path))):
				visit(path, false)
			}
			return nil
		})
		if len(seen)+len(problems) == before {
			problems = append(problems, Problem{Path: root, Cause: x.unsupported("nothing in it is in a supported format"), Whole: true})
		}
	}
	return x.statAll(jobs), problems
}

var (
	errUnknown = errors.New("no source claims the file")
	errEmpty   = errors.New("it is empty")
)

func (x *Indexer) recognize(path string) (job, error) {
	head, err := logfile.Head(path)
	if err != nil {
		return job{}, err
	}
	if len(bytes.TrimSpace(head)) == 0 {
		return job{}, errEmpty
	}
	for _, source := range x.Sources {
		if log, ok := source.Recognize(path, head); ok {
			return job{source: source, log: log}, nil
		}
	}
	return job{}, errUnknown
}

func (x *Indexer) unsupported(cause string) string {
	names := make([]string, len(x.Sources))
	for i, source := range x.Sources {
		names[i] = source.Name()
	}
	return cause + " (" + strings.Join(names, ", ") + ")"
}
