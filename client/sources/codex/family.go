package codex

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

const uuidLength = 36

// idsInName returns the ids of the thread and of the rollout, which are the same until the thread is
// reverted. Any other name than a rollout's is both.
func idsInName(path string) (thread, rollout string) {
	name := sources.Stem(strings.TrimSuffix(path, compressed))
	if !strings.HasPrefix(name, "rollout-") || len(name) <= uuidLength {
		return name, name
	}
	rest, rollout := name[:len(name)-uuidLength], name[len(name)-uuidLength:]
	if rest, reverted := strings.CutSuffix(rest, "_"); reverted && len(rest) > uuidLength {
		return rest[len(rest)-uuidLength:], rollout
	}
	return rollout, rollout
}

func threadInName(path string) string {
	thread, _ := idsInName(path)
	return thread
}

// A lineage is what a rollout's first line says of where it came from.
type lineage struct {
	isSubagent bool
	parent     string
	base       historyBase
}

func readLineage(meta rawjson.Object) lineage {
	source := meta.Get("source").Get("subagent")
	return lineage{
		isSubagent: source != nil,
		base:       readHistoryBase(meta.Get("history_base")),
		parent:     cmp.Or(extract.Label(source.Get("thread_spawn").Get("parent_thread_id")), extract.Label(meta.Get("parent_thread_id"))),
	}
}

// lineages remembers what never changes, so that no rollout is opened for it twice.
var lineages sync.Map

func lineageOf(path string) (l lineage) {
	if known, ok := lineages.Load(path); ok {
		return known.(lineage)
	}
	file, err := logfile.OpenStart(path)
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
		if path = rolloutAt(path, l.parent, timeInID(threadInName(path))); path == "" {
			break
		}
	}
	return ""
}

// findRollout returns the rollout with an id, which is of one family with another, or "".
func findRollout(relative, id string) (path string) {
	born := timeInID(id)
	eachNearby(relative, born, cmp.Or(born, modified(relative)), func(candidate string) {
		if _, rollout := idsInName(candidate); rollout == id {
			path = candidate
		}
	})
	return path
}

// rolloutAt returns the rollout that a thread was being written to at a time, or "". If the time is
// unknown, that is its first.
func rolloutAt(relative, thread string, at time.Time) (path string) {
	born := timeInID(thread)
	eachNearby(relative, born, cmp.Or(at, born, modified(relative)), func(candidate string) {
		if of, rollout := idsInName(candidate); of == thread && (rollout == thread && path == "" || rollout != thread && timeInID(rollout).Before(at)) {
			path = candidate
		}
	})
	return path
}

// subagentsOf lists the rollouts of the subagents that were started from a rollout, and of theirs.
func subagentsOf(path string) []string {
	thread, rollout := idsInName(path)
	children := map[string][]string{}
	// The thread's next rollout has the subagents from its start on.
	var next time.Time
	eachNearby(path, timeInID(rollout), modified(path), func(candidate string) {
		if l := lineageOf(candidate); l.isSubagent {
			children[l.parent] = append(children[l.parent], candidate)
		}
		if of, other := idsInName(candidate); of == thread && next.IsZero() && timeInID(other).After(timeInID(rollout)) {
			next = timeInID(other)
		}
	})
	children[thread] = slices.DeleteFunc(children[thread], func(child string) bool {
		born := timeInID(threadInName(child))
		return rollout != thread && !born.After(timeInID(rollout)) || !next.IsZero() && born.After(next)
	})
	var found []string
	for i, id := 0, thread; ; i, id = i+1, threadInName(found[i]) {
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
