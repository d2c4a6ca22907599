// Package codingagent reads the logs of Copilot's coding agent, which runs on GitHub: a stream of chat
// completion chunks, each on a line that starts with "data:".
package codingagent

import (
	"context"
	"fmt"
	"regexp"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// Source reads a log that was saved to a file. The log names no session, so the file's name is its id.
type Source struct{ sources.NamedOnly }

var _ sources.Source = Source{}

// Name implements sources.Source.
func (Source) Name() string { return "coding-agent-log" }

// Version implements sources.Source.
func (Source) Version() int { return 1 }

var chunkLine = regexp.MustCompile(`(?m)^(?:data: ?)?\{.*"object":\s*"chat\.completion\.chunk"|^data: ?\{.*"choices":`)

// Recognize implements sources.Source.
func (Source) Recognize(path string, head []byte) (sources.Log, bool) {
	return sources.Log{Path: path}, chunkLine.Match(head)
}

// Read implements sources.Source.
func (Source) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	file, err := logfile.Open(log.Path)
	if err != nil {
		return err
	}
	defer file.Close()

	session := &chroniclev1.Session{Id: extract.SessionID(sources.Stem(log.Path)), Agent: agent.CodingAgent}
	r := newRun(turns.New(session, file.Modified(), keep, sink), keep)
	if err := r.read(ctx, file, sink.Damaged); err != nil {
		return err
	}
	// Such names as log.txt would make different sessions one.
	if !looksLikeID.MatchString(session.Id) {
		session.Id = extract.SessionID(fmt.Sprintf("%s %s", session.Id, r.firstChunk))
	}
	return r.Close(chroniclev1.Fidelity_FIDELITY_TRANSCRIPT)
}

var looksLikeID = regexp.MustCompile(`^[0-9a-f-]{32,}$`)
