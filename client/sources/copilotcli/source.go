// Package copilotcli reads the event logs of the GitHub Copilot CLI, and the two other formats that are made
// of the same events: its standard output, and VS Code's transcripts.
//
// A stream turns lines into events, and two consumers make sense of them: the conversation builds turns
// with a turns.Builder, and the ledger works out what each turn used from totals that may come much later.
package copilotcli

import (
	"bytes"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/internal/session/agent"
)

const (
	stateFolder   = "session-state"
	eventsFile    = "events.jsonl"
	workspaceFile = "workspace.yaml"
)

// Source reads session-state/<id>/events.jsonl and the older session-state/<id>.jsonl.
type Source struct{}

var _ sources.Source = Source{}

// Name implements sources.Source.
func (Source) Name() string { return "copilot-cli" }

// Version implements sources.Source.
func (Source) Version() int { return 4 }

// Places implements sources.Source.
func (Source) Places(m sources.Machine) []string { return InHomes(m, stateFolder) }

// InHomes returns the path of a file or folder in each folder that the CLI may use as its home.
func InHomes(m sources.Machine, name string) []string {
	var places []string
	for _, home := range agent.Get(agent.CopilotCLI).Homes(m) {
		places = append(places, filepath.Join(home, name))
	}
	return places
}

// Find implements sources.Source.
func (s Source) Find(m sources.Machine) ([]sources.Log, error) {
	var logs []sources.Log
	var errs []error
	for _, place := range s.Places(m) {
		entries, err := sources.ReadFolder(place)
		errs = append(errs, err)
		for _, entry := range entries {
			path := place + string(filepath.Separator) + entry.Name()
			if !entry.IsDir() && strings.HasSuffix(path, ".jsonl") {
				logs = append(logs, logAt(path))
			} else if !entry.Type().IsRegular() {
				logs = append(logs, logAt(path+string(filepath.Separator)+eventsFile))
			}
		}
	}
	return logs, errors.Join(errs...)
}

var (
	startEvent = regexp.MustCompile(`"type":\s*"session\.start"`)
	anyEvent   = regexp.MustCompile(`"type":\s*"(session|user|assistant|tool|system)\.[a-z_]+"`)
)

// MayHoldLogs implements sources.Surveyor. A session's subfolders have the agent's own work.
func (Source) MayHoldLogs(folder []string) bool { return len(folder) == 1 }

// Recognize implements sources.Source. VS Code's transcripts and the CLI's standard output have the same
// envelope, and are not claimed.
func (Source) Recognize(path string, head []byte) (sources.Log, bool) {
	folder := filepath.Base(filepath.Dir(path))
	switch {
	case bytes.Contains(head, []byte(`"vscodeVersion":`)):
		return sources.Log{}, false
	case startEvent.Match(head):
	case anyEvent.Match(head) && (filepath.Base(path) == eventsFile || folder == stateFolder) &&
		!bytes.Contains(head, []byte(`"ephemeral":true`)): // a log that lost its first line
	default:
		return sources.Log{}, false
	}
	return logAt(path), true
}

// logAt leaves the checkpoint files out of the companions: one is never written without an event.
func logAt(path string) sources.Log {
	folder, name := filepath.Split(path)
	if name != eventsFile {
		return sources.Log{Path: path}
	}
	return sources.Log{Path: path, Companions: []string{folder + workspaceFile}}
}
