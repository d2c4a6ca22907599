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
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/agent"
	"github.com/chronicle/chronicle/internal/extract"
)

// Source reads sessions/YYYY/MM/DD/rollout-*.jsonl and archived_sessions/rollout-*.jsonl.
type Source struct{}

var _ sources.Source = Source{}

// Name implements sources.Source.
func (Source) Name() string { return "codex" }

// Version implements sources.Source.
func (Source) Version() int { return 1 }

// Home returns Codex's folder.
func Home(m sources.Machine) string {
	return cmp.Or(m.Getenv("CODEX_HOME"), filepath.Join(m.Home, ".codex"))
}

// Places implements sources.Source.
func (Source) Places(m sources.Machine) []string {
	return []string{filepath.Join(Home(m), "sessions"), filepath.Join(Home(m), "archived_sessions")}
}

// dateFolders is the number of folders between a place and its rollouts.
const dateFolders = 3

// Find implements sources.Source.
func (s Source) Find(m sources.Machine) ([]sources.Log, error) {
	var logs []sources.Log
	var errs []error
	for _, place := range s.Places(m) {
		errs = append(errs, eachRollout(place, dateFolders, func(path string) { logs = append(logs, sources.Log{Path: path}) }))
	}
	return logs, errors.Join(errs...)
}

func eachRollout(folder string, depth int, visit func(path string)) error {
	entries, err := sources.ReadFolder(folder)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir() && strings.HasPrefix(name, "rollout-") && strings.HasSuffix(name, ".jsonl"):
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
	return sources.Log{Path: cmp.Or(rootOf(path), path)}, true
}

// Read implements sources.Source. Only a rollout's first line says whose subagent it is, so Find cannot
// make it a companion. Instead, reading one that is newer than its session's rollout reads that session.
func (Source) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	path := rootOf(log.Path)
	if path == "" || modified(log.Path).Before(modified(path)) {
		return nil
	}
	return read(ctx, path, subagentsOf(path), keep, sink)
}

func read(ctx context.Context, path string, subagents []string, keep sources.Keep, sink sources.Sink) error {
	file, err := logfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	session := &chroniclev1.Session{Id: extract.SessionID(idInName(path)), Agent: agent.Codex}
	c := &conversation{Builder: turns.New(session, file.Modified(), keep, sink), keep: keep}
	for _, subagent := range subagents {
		if err := c.Delegate(func(sink sources.Sink) error { return read(ctx, subagent, nil, keep, sink) }); err != nil {
			return err
		}
	}
	var r record
	err = file.Records(ctx, logfile.Format{Decode: r.decode, Damaged: sink.Damaged, Apply: func(logfile.Span) error {
		c.add(&r)
		return c.Err()
	}})
	if err != nil {
		return err
	}
	c.beginPending()
	return c.Close(chroniclev1.Fidelity_FIDELITY_LOG)
}
