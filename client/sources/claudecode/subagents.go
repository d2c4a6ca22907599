package claudecode

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/extract"
)

// A subagent's log is nested, at any depth in <session>/subagents, or else loose: early versions put it
// beside the sessions' logs, where only its records say whose it is.

const subagentsFolder = "subagents"

func isSubagentLog(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "agent-") && strings.HasSuffix(path, ".jsonl")
}

// subagentLogs lists the logs of a session's subagents.
func subagentLogs(log string) []string {
	paths := nestedLogs(log)
	for _, loose := range looseLogs(filepath.Dir(log)) {
		if log := filepath.Clean(log); loose != log && ownerOf(loose) == log {
			paths = append(paths, loose)
		}
	}
	return paths
}

func nestedLogs(log string) []string {
	var paths []string
	folder := filepath.Join(strings.TrimSuffix(log, filepath.Ext(log)), subagentsFolder)
	// A folder that cannot be read adds nothing, like any other companion.
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && isSubagentLog(path) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// listings has the last listing of each folder, so that a folder of n logs is not listed n times.
var listings sync.Map

type listing struct {
	modified time.Time
	paths    []string
}

func looseLogs(folder string) (paths []string) {
	changed := modified(folder)
	if known, ok := listings.Load(folder); ok && known.(listing).modified.Equal(changed) {
		return known.(listing).paths
	}
	entries, _ := sources.ReadFolder(folder) // Find reports a folder that cannot be read
	for _, entry := range entries {
		if !entry.IsDir() && isSubagentLog(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	if time.Since(changed) > 2*time.Second { // or the folder could change again within the same tick of its clock
		listings.Store(folder, listing{changed, paths})
	}
	return paths
}

// owners remembers what never changes.
var owners sync.Map

// ownerOf returns the path, which need not exist, of the session's log that a loose log belongs to, or "".
func ownerOf(loose string) (owner string) {
	if known, ok := owners.Load(loose); ok {
		return known.(string)
	}
	file, err := logfile.Open(loose)
	if err != nil {
		return ""
	}
	defer file.Close()
	var r record
	_ = file.Records(context.Background(), logfile.Format{Decode: r.decode, Apply: func(logfile.Span) error {
		id := r.label("sessionId")
		if id == "" {
			return nil
		}
		owner = filepath.Join(filepath.Dir(loose), extract.SessionID(id)+".jsonl")
		owners.Store(loose, owner)
		return io.EOF
	}})
	return owner
}

// sessionLog returns the log of the session that a log is part of. If there is none, that is the log itself.
func sessionLog(path string) string {
	const nested = string(filepath.Separator) + subagentsFolder + string(filepath.Separator)
	var session string
	if i := strings.LastIndex(path, nested); i >= 0 {
		session = path[:i] + ".jsonl"
	} else if isSubagentLog(path) {
		session = ownerOf(path)
	}
	if session == "" || modified(session).IsZero() {
		return path
	}
	return session
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
