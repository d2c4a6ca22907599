// Package copilothistory reads the session documents that the Copilot CLI wrote before it had event logs.
package copilothistory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/copilotcli"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// Source reads history-session-state/session_<id>_<time>.json.
type Source struct{}

var _ sources.Source = Source{}

// Name implements sources.Source.
func (Source) Name() string { return "copilot-cli-history" }

// Version implements sources.Source.
func (Source) Version() int { return 1 }

// Places implements sources.Source.
func (Source) Places(m sources.Machine) []string {
	return copilotcli.InHomes(m, "history-session-state")
}

// Find implements sources.Source.
func (s Source) Find(m sources.Machine) ([]sources.Log, error) {
	var logs []sources.Log
	var errs []error
	for _, place := range s.Places(m) {
		found, err := sources.FilesIn(place, ".json")
		logs, errs = append(logs, found...), append(errs, err)
	}
	return logs, errors.Join(errs...)
}

var ownKey = regexp.MustCompile(`^\s*\{(?s:.*)(?:"chatMessages"\s*:\s*\[|"timeline"\s*:\s*\[(?s:.*)"type"\s*:\s*"(?:info|user|copilot)")`)

// Recognize implements sources.Source.
func (Source) Recognize(path string, head []byte) (sources.Log, bool) {
	return sources.Log{Path: path}, ownKey.Match(head)
}

// Read implements sources.Source. It prefers the timeline, since the chat messages have no times.
func (Source) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	file, err := logfile.Open(log.Path)
	if err != nil {
		return err
	}
	defer file.Close()

	members := map[string]logfile.Span{}
	broken := file.Split(file.Whole(), '{', func(key string, value logfile.Span) error {
		if key == "sessionId" || key == "startTime" || key == "timeline" || key == "chatMessages" {
			members[key] = value
		}
		return nil
	})
	if members["timeline"].Size+members["chatMessages"].Size == 0 {
		return fmt.Errorf("%w: %w", sources.ErrNotALog, cmp.Or(broken, errNoMessages))
	}
	d := document{file: file, keep: keep, sink: sink}
	id := cmp.Or(extract.Label(d.load(members["sessionId"])), sources.Stem(log.Path))
	d.Builder = turns.New(&chroniclev1.Session{Id: extract.SessionID(id), Agent: agent.CopilotCLI}, file.Modified(), keep, sink)
	d.At(extract.Time(d.load(members["startTime"])))

	if err = d.each(ctx, members["timeline"], d.addEntry); err == nil && d.Prompts == 0 {
		err = d.each(ctx, members["chatMessages"], d.addMessage)
	}
	if err != nil {
		return err
	}
	if broken != nil {
		sink.Damaged(max(members["timeline"].Line, members["chatMessages"].Line), broken.Error())
	}
	// Resuming such a session converts it to an event log, which then leads.
	return d.Close(chroniclev1.Fidelity_FIDELITY_TRANSCRIPT)
}

var errNoMessages = errors.New("it has no timeline or chat messages")
