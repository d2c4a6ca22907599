package claudecode

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/djherbis/times"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
)

// A fork tells which of a log's turns were copied from another session, whose cost they are. Some versions
// mark the copies or leave the parent's id on them. Others leave only the records' own ids, so the parent
// has to be found: it is an older file in the same folder that starts with the same record.
type fork struct {
	// parents has the ids of the parents' records.
	parents map[string]bool
}

func (f *fork) copied(c *conversation, r *record) bool {
	if id := r.label("sessionId"); r.fields.Get("forkedFrom").IsObject() || uuid.MatchString(id) && id != c.Session.Id && exists(c.path, id) {
		return true
	}
	if f.parents == nil {
		f.parents = parentRecords(c.path, c.Now().AsTime())
	}
	return f.parents[r.label("uuid")]
}

func exists(beside, id string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(beside), id+".jsonl"))
	return err == nil
}

// parentRecords looks for parents only if a file was made well after its first prompt, which few are.
// Where files have no time of birth their names decide, so that the shared turns still count once.
func parentRecords(path string, firstPrompt time.Time) map[string]bool {
	ids := map[string]bool{}
	born := birth(path)
	if !born.IsZero() && born.Sub(firstPrompt) < 2*time.Second {
		return ids
	}
	first := firstRecord(path)
	siblings, _ := sources.FilesIn(filepath.Dir(path), ".jsonl")
	for _, sibling := range siblings {
		if first == "" || filepath.Base(sibling.Path) == filepath.Base(path) || firstRecord(sibling.Path) != first {
			continue
		}
		// A copy of the same session under another name is not its parent.
		name := sources.Stem(sibling.Path)
		if older := cmp.Or(birth(sibling.Path).Compare(born), strings.Compare(name, sources.Stem(path))) < 0; older && uuid.MatchString(name) && uuid.MatchString(sources.Stem(path)) {
			eachID(sibling.Path, func(id string) bool { ids[id] = true; return true })
		}
	}
	return ids
}

// birth returns when a file was made, or the zero time where the file system does not say.
func birth(path string) time.Time {
	if stat, err := times.Stat(path); err == nil && stat.HasBirthTime() {
		return stat.BirthTime()
	}
	return time.Time{}
}

// firstRecords remembers what never changes, so that a folder of n logs takes n looks and not n squared.
var firstRecords sync.Map

func firstRecord(path string) (first string) {
	if known, ok := firstRecords.Load(path); ok {
		return known.(string)
	}
	if eachID(path, func(id string) bool { first = id; return false }); first != "" {
		firstRecords.Store(path, first)
	}
	return first
}

// eachID visits the ids of a log's records until visit returns false. A log that cannot be read has none.
func eachID(path string, visit func(string) bool) {
	file, err := logfile.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	var r record
	_ = file.Records(context.Background(), logfile.Format{Decode: r.decode, Apply: func(logfile.Span) error {
		if id := r.label("uuid"); id != "" && !visit(id) {
			return io.EOF
		}
		return nil
	}})
}
