package indexer

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/chronicle/chronicle/client/sources"
)

// Unread lists the files in the sources' folders that look like logs, and that no source reads. That is how an
// agent's change of format shows. It walks whole trees, so it is not for every command.
func (x *Indexer) Unread() (paths []string) {
	read := map[string]bool{}
	jobs, _ := x.find() // a refresh reports the problems
	for _, j := range jobs {
		read[j.log.Path] = true
		for _, companion := range j.log.Companions {
			read[companion] = true
		}
	}
	for path := range x.load().Logs { // some were named by the person
		read[path] = true
	}
	for _, source := range x.Sources {
		surveyor, ok := source.(sources.Surveyor)
		if !ok {
			continue
		}
		for _, place := range source.Places(x.Machine) {
			// The separator makes the walk enter a place that is a link. A folder that cannot be read adds nothing.
			root := place + string(filepath.Separator)
			_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
				switch below, _ := filepath.Rel(place, path); {
				case entry == nil || path == root:
				case entry.IsDir() && !surveyor.MayHoldLogs(strings.Split(filepath.ToSlash(below), "/")):
					return fs.SkipDir
				case entry.Type().IsRegular() && !read[path] && looksLikeLog(entry.Name()):
					paths = append(paths, path)
				}
				return nil
			})
		}
	}
	return paths
}

// looksLikeLog is true of JSON lines however they are packed, and of Codex's rollouts in any format. A workflow's
// journal only repeats what its subagents' logs say.
func looksLikeLog(name string) bool {
	if strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".lock") || name == "journal.jsonl" {
		return false
	}
	return strings.Contains(name, ".jsonl") || strings.Contains(name, ".ndjson") || strings.HasPrefix(name, "rollout-")
}
