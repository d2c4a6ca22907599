// Package claudecode reads Claude Code's session logs, with those of their subagents.
package claudecode

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

const subagentsFolder = "subagents"

// Source reads projects/<folder>/<id>.jsonl.
type Source struct{}

var _ sources.Source = Source{}

// Name implements sources.Source.
func (Source) Name() string { return "claude-code" }

// Version implements sources.Source.
func (Source) Version() int { return 2 }

// Home returns Claude Code's folder.
func Home(m sources.Machine) string {
	return agent.Get(agent.ClaudeCode).Homes(m)[0]
}

// Places implements sources.Source.
func (Source) Places(m sources.Machine) []string { return []string{filepath.Join(Home(m), "projects")} }

// Find implements sources.Source.
func (s Source) Find(m sources.Machine) ([]sources.Log, error) {
	place := s.Places(m)[0]
	projects, err := sources.ReadFolder(place)
	var logs []sources.Log
	errs := []error{err}
	for _, project := range projects {
		folder := filepath.Join(place, project.Name())
		entries, err := sources.ReadFolder(folder)
		errs = append(errs, err)
		var previous string // a session's folder sorts right before its log
		for _, entry := range entries {
			if id, ok := strings.CutSuffix(entry.Name(), ".jsonl"); ok && !entry.IsDir() && !strings.HasPrefix(id, "agent-") {
				log := sources.Log{Path: filepath.Join(folder, entry.Name())}
				if id == previous {
					log.Companions = subagentLogs(log.Path)
				}
				logs = append(logs, log)
			}
			previous = entry.Name()
		}
	}
	return logs, errors.Join(errs...)
}

// subagentLogs lists the logs of a session's subagents, including those that a workflow started.
func subagentLogs(log string) []string {
	var paths []string
	folder := filepath.Join(strings.TrimSuffix(log, filepath.Ext(log)), subagentsFolder)
	// A folder that cannot be read adds nothing, like any other companion.
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && strings.HasPrefix(entry.Name(), "agent-") && strings.HasSuffix(path, ".jsonl") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

var ownKey = regexp.MustCompile(`"(?:parentUuid|isSidechain|leafUuid)"\s*:|"type":\s*"(?:file-history-snapshot|queue-operation|permission-mode)"`)

// Recognize implements sources.Source. A subagent's log stands for its session's, if that is there.
func (Source) Recognize(path string, head []byte) (sources.Log, bool) {
	if !ownKey.Match(head) {
		return sources.Log{}, false
	}
	separator := string(filepath.Separator)
	if i := strings.LastIndex(path, separator+subagentsFolder+separator); i >= 0 {
		if _, err := os.Stat(path[:i] + ".jsonl"); err == nil {
			path = path[:i] + ".jsonl"
		}
	}
	return sources.Log{Path: path, Companions: subagentLogs(path)}, true
}

// Read implements sources.Source.
func (Source) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	return reading(log.Path, false, keep).Read(ctx, sink)
}

// Follow implements sources.Follower.
func (Source) Follow(log sources.Log, keep sources.Keep) sources.Tail {
	return reading(log.Path, false, keep).Follow()
}

func reading(path string, isSubagent bool, keep sources.Keep) turns.Log {
	log := turns.Log{Path: path, Keep: keep, Parse: func(b *turns.Builder) turns.Parser {
		b.Session.Agent = agent.ClaudeCode
		c := &conversation{
			Builder: b, path: path, keep: keep, isSubagent: isSubagent,
			calls: map[string]*chroniclev1.ModelCall{}, summaries: map[string]string{},
		}
		var r record
		return turns.Parser{Decode: r.decode, Add: func() { c.add(&r) }, End: c.sayPending}
	}}
	if !isSubagent {
		log.Subagents = func() (logs []turns.Log) {
			for _, subagent := range subagentLogs(path) {
				logs = append(logs, reading(subagent, true, keep))
			}
			return logs
		}
	}
	return log
}
