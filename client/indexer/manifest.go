package indexer

import (
	"os"
	"slices"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// A manifest is what is known of the logs that were read. Losing it costs only reading them again.
type manifest struct {
	// Store is the id of the store that the logs were read into.
	Store string            `json:"store"`
	Logs  map[string]*entry `json:"logs"`
}

// An entry is one log, as it was when it was last read.
type entry struct {
	Source     string `json:"source"`
	StatDigest uint64 `json:"stamp"`
	// Sessions has the end time of each session in the log, in Unix milliseconds.
	Sessions map[string]int64 `json:"sessions,omitempty"`
	// Revisions has a hash of the revision of each session, in a log that gives them one.
	Revisions map[string]uint32 `json:"stamps,omitempty"`
	// Problem is why some or all of the log was not imported, and Failed is true if all.
	Problem string `json:"problem,omitempty"`
	Failed  bool   `json:"failed,omitempty"`
}

func (x *Indexer) load() *manifest { return x.loadFrom(x.manifestPath()) }

func (x *Indexer) loadFrom(path string) *manifest {
	m := &manifest{}
	if statefile.Load(path, m) != nil || m.Logs == nil {
		m.Logs = map[string]*entry{}
	}
	for path, e := range m.Logs {
		if e == nil {
			delete(m.Logs, path)
		} else if m.Store != x.StoreID {
			e.StatDigest, e.Revisions = 0, nil
		}
	}
	m.Store = x.StoreID
	return m
}

// orphans returns the sessions whose every log is gone, and the paths of the logs that are.
func (m *manifest) orphans(found map[string]bool) (ids, paths []string) {
	gone := map[string]bool{}
	for path, e := range m.Logs {
		if found[path] {
			continue
		}
		if _, err := os.Stat(path); sources.Missing(err) {
			paths = append(paths, path)
			for id := range e.Sessions {
				gone[id] = true
			}
		}
	}
	slices.Sort(paths)
	for path, e := range m.Logs {
		if _, isGone := slices.BinarySearch(paths, path); !isGone && len(gone) > 0 {
			for id := range e.Sessions {
				delete(gone, id)
			}
		}
	}
	for id := range gone {
		ids = append(ids, id)
	}
	slices.Sort(ids)
	return ids, paths
}
