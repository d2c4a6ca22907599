package codex

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/extract"
	"github.com/chronicle/chronicle/internal/rawjson"
)

const uuidLength = 36

// idInName returns the id at the end of a rollout's name, or all of any other name.
func idInName(path string) string {
	name := sources.Stem(path)
	if strings.HasPrefix(name, "rollout-") && len(name) > uuidLength {
		return name[len(name)-uuidLength:]
	}
	return name
}

// A lineage is what a rollout's first line says of where it came from.
type lineage struct {
	isSubagent bool
	parent     string
}

func readLineage(meta rawjson.Object) lineage {
	source := meta.Get("source").Get("subagent")
	return lineage{
		isSubagent: source != nil,
		parent:     cmp.Or(extract.Label(source.Get("thread_spawn").Get("parent_thread_id")), extract.Label(meta.Get("parent_thread_id"))),
	}
}

// lineages remembers what never changes, so that no rollout is opened for it twice.
var lineages sync.Map

func lineageOf(path string) (l lineage) {
	if known, ok := lineages.Load(path); ok {
		return known.(lineage)
	}
	file, err := logfile.Open(path)
	if err != nil {
		return l
	}
	defer file.Close()
	var r record
	_ = file.Records(context.Background(), logfile.Format{Decode: r.decode, Apply: func(logfile.Span) error {
		if string(r.kind) == "session_meta" {
			l = readLineage(r.payload)
			lineages.Store(path, l)
		}
		return io.EOF
	}})
	return l
}

var dayFolder = regexp.MustCompile(`\d{4}[/\\]\d\d[/\\]\d\d$`)

// eachNearby visits the rollouts that can be of one family with a rollout, in order of their start. Those
// were begun between two times.
func eachNearby(path string, from, to time.Time, visit func(path string)) {
	folder := filepath.Dir(path)
	day := dayFolder.FindString(folder)
	if day == "" {
		_ = eachRollout(folder, 0, visit) // one that cannot be read adds nothing
		return
	}
	// The folders are named in the local time of their day.
	first, last := from.AddDate(0, 0, -1).Format("2006/01/02"), to.AddDate(0, 0, 1).Format("2006/01/02")
	var walk func(folder, date string)
	walk = func(folder, date string) {
		if len(date) > len(first) {
			_ = eachRollout(folder, 0, visit)
			return
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if next := date + entry.Name(); len(next) <= len(first) && first[:len(next)] <= next && next <= last[:len(next)] {
				walk(filepath.Join(folder, entry.Name()), next+"/")
			}
		}
	}
	walk(cmp.Or(strings.TrimSuffix(folder, day), "."), "")
}

// rootOf returns the rollout of the session that a rollout is part of, or "" if that is gone.
func rootOf(path string) string {
	const deepest = 16
	for range deepest {
		l := lineageOf(path)
		if !l.isSubagent {
			return path
		}
		child, born := path, timeInID(l.parent)
		path = ""
		eachNearby(child, born, cmp.Or(born, modified(child)), func(candidate string) {
			if idInName(candidate) == l.parent {
				path = candidate
			}
		})
		if path == "" {
			break
		}
	}
	return ""
}

// subagentsOf lists the rollouts of a session's subagents, and of theirs.
func subagentsOf(path string) []string {
	var found []string
	children := map[string][]string{}
	eachNearby(path, timeInID(idInName(path)), modified(path), func(candidate string) {
		if l := lineageOf(candidate); l.isSubagent {
			children[l.parent] = append(children[l.parent], candidate)
		}
	})
	for i, id := 0, idInName(path); ; i, id = i+1, idInName(found[i]) {
		found = append(found, children[id]...)
		if delete(children, id); i == len(found) {
			return found
		}
	}
}

// timeInID returns when a version 7 UUID was made, and the zero time for any other id.
func timeInID(id string) time.Time {
	if len(id) != uuidLength || id[14] != '7' {
		return time.Time{}
	}
	ms, _ := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	return extract.Plausible(time.UnixMilli(ms))
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
