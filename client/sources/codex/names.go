package codex

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// indexFile, in Codex's folder, has a line for each time that a thread was named. The last one wins.
const indexFile = "session_index.jsonl"

// indexes has the last reading of each index, so that it is not read again for each rollout.
var indexes sync.Map

type index struct {
	size     int64
	modified time.Time
	names    map[string]string
}

// namesIn returns the names of the threads in a Codex folder, by id. An index that cannot be read has none.
func namesIn(home string) map[string]string {
	path := filepath.Join(home, indexFile)
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	if known, ok := indexes.Load(path); ok && known.(index).size == info.Size() && known.(index).modified.Equal(info.ModTime()) {
		return known.(index).names
	}
	file, err := logfile.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	names := map[string]string{}
	var line rawjson.Value
	_ = file.Records(context.Background(), logfile.Format{
		Decode: func(s *rawjson.Scanner) bool { line = s.Value(); return line.IsObject() },
		Apply: func(logfile.Span) error {
			if name := strings.TrimSpace(extract.Label(line.Get("thread_name"))); name != "" {
				names[extract.Label(line.Get("id"))] = name
			}
			return nil
		},
	})
	indexes.Store(path, index{info.Size(), info.ModTime(), names})
	return names
}

// nameOf returns the name that the index gives a rollout's thread, or "".
func nameOf(path string) string {
	folder := filepath.Dir(path)
	for range dateFolders + 1 {
		if name := filepath.Base(folder); name == sessionsFolder || name == archiveFolder {
			return namesIn(filepath.Dir(folder))[threadInName(path)]
		}
		folder = filepath.Dir(folder)
	}
	return ""
}
