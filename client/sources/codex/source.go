// Package codex reads the rollouts of OpenAI's Codex, with those of their subagents.
package codex

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/agent"
)

const (
	sessionsFolder = "sessions"
	archiveFolder  = "archived_sessions"
	// compressed ends the name of a rollout that Codex has compressed.
	compressed = ".zst"
)

// Source reads sessions/YYYY/MM/DD/rollout-*.jsonl and archived_sessions/rollout-*.jsonl, compressed or not.
type Source struct{}

var _ sources.Source = Source{}

// Name implements sources.Source.
func (Source) Name() string { return "codex" }

// Version implements sources.Source.
func (Source) Version() int { return 4 }

// Home returns Codex's folder.
func Home(m sources.Machine) string {
	return agent.Get(agent.Codex).Homes(m)[0]
}

// Places implements sources.Source.
func (Source) Places(m sources.Machine) []string {
	return []string{filepath.Join(Home(m), sessionsFolder), filepath.Join(Home(m), archiveFolder)}
}

// dateFolders is the number of folders between a place and its rollouts.
const dateFolders = 3

// Find implements sources.Source.
func (s Source) Find(m sources.Machine) ([]sources.Log, error) {
	var logs []sources.Log
	var errs []error
	names := namesIn(Home(m))
	for _, place := range s.Places(m) {
		errs = append(errs, eachRollout(place, dateFolders, func(path string) {
			logs = append(logs, sources.Log{Path: path, Extra: names[threadInName(path)]})
		}))
	}
	return logs, errors.Join(errs...)
}

// MayHoldLogs implements sources.Surveyor.
func (Source) MayHoldLogs([]string) bool { return true }

func eachRollout(folder string, depth int, visit func(path string)) error {
	entries, err := sources.ReadFolder(folder)
	for i, entry := range entries {
		switch name := entry.Name(); {
		case i > 0 && name == entries[i-1].Name()+compressed: // the plain one is being compressed, or was resumed
		case !entry.IsDir() && strings.HasPrefix(name, "rollout-") && strings.HasSuffix(strings.TrimSuffix(name, compressed), ".jsonl"):
			visit(filepath.Join(folder, name))
		case depth > 0 && strings.Trim(name, "0123456789") == "":
			err = errors.Join(err, eachRollout(filepath.Join(folder, name), depth-1, visit))
		}
	}
	return err
}

var ownType = regexp.MustCompile(`"type":\s*"(?:session_meta|response_item|event_msg|turn_context)"|"record_type":\s*"state"`)

// Recognize implements sources.Source. A subagent's rollout stands for its session's, if that is there.
func (Source) Recognize(path string, head []byte) (sources.Log, bool) {
	if !ownType.Match(head) {
		return sources.Log{}, false
	}
	path = cmp.Or(rootOf(path), path)
	return sources.Log{Path: path, Extra: nameOf(path)}, true
}

// Read implements sources.Source. Only a rollout's first line says whose subagent it is, so Find cannot
// make it a companion. Instead, reading one that is newer than its session's rollout reads that session.
func (Source) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	path := rootOf(log.Path)
	if path == "" || modified(log.Path).Before(modified(path)) {
		return nil
	}
	return family(path, keep).Read(ctx, sink)
}

// Follow implements sources.Follower.
func (s Source) Follow(log sources.Log, keep sources.Keep) sources.Tail {
	follow := family(log.Path, keep).Follow()
	return func(ctx context.Context, sink sources.Sink) error {
		if lineageOf(log.Path).isSubagent {
			return s.Read(ctx, log, keep, sink)
		}
		return follow(ctx, sink)
	}
}

func family(path string, keep sources.Keep) turns.Log {
	log := rollout(path, keep)
	log.Subagents = func() (logs []turns.Log) {
		for _, subagent := range subagentsOf(path) {
			logs = append(logs, rollout(subagent, keep))
		}
		return logs
	}
	return log
}

func rollout(path string, keep sources.Keep) turns.Log {
	return turns.Log{Path: path, Keep: keep, Parse: func(b *turns.Builder) turns.Parser {
		b.Session.Id, b.Session.Agent = extract.SessionID(threadInName(path)), agent.Codex
		c := &conversation{Builder: b, keep: keep}
		if before, ok := boundaryOf(path); ok {
			c.total = before.total
		}
		c.goesOn = lineageOf(path).base.rollout != ""
		var r record
		return turns.Parser{Decode: r.decode, Add: func() { c.add(&r) }, End: func(b *turns.Builder) {
			ending := *c
			ending.Builder = b
			ending.beginPending()
			b.Session.Title = cmp.Or(nameOf(path), b.Session.Title)
		}}
	}}
}
