package copilotcli

import (
	"context"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Stdout reads what `copilot --output-format json` prints: the events without the session's start and
// exit, and then a result that names the session.
type Stdout struct{ sources.NamedOnly }

var _ sources.Source = Stdout{}

// Name implements sources.Source.
func (Stdout) Name() string { return "copilot-cli-stdout" }

// Version implements sources.Source.
func (Stdout) Version() int { return Source{}.Version() }

// Recognize implements sources.Source. It claims any events that the other two sources leave.
func (Stdout) Recognize(path string, head []byte) (sources.Log, bool) {
	return sources.Log{Path: path}, anyEvent.Match(head)
}

// Read implements sources.Source. No turn can be sent before the line that names its session.
func (Stdout) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	file, err := logfile.Open(log.Path)
	if err != nil {
		return err
	}
	defer file.Close()

	// A file has the output of several commands if they were appended to it.
	var runs []*conversation
	ended := true
	err = stream(ctx, file, keep, sink.Damaged, func(e *event) error {
		if ended {
			runs = append(runs, newConversation(&folder{name: sources.Stem(log.Path)}, keep, file.Modified()))
		}
		run := runs[len(runs)-1]
		ended = e.endsRun()
		// The stream counts turns from the start of the file, and each run from its own.
		if e.turn = max(run.Prompts-1, 0); e.prompt != "" {
			e.turn = run.Prompts
		}
		return run.addWithUsage(e)
	})
	if err != nil {
		return err
	}
	runs = slices.DeleteFunc(runs, func(run *conversation) bool { return run.Prompts == 0 })
	slices.SortStableFunc(runs, func(a, b *conversation) int { return strings.Compare(a.sessionID(), b.sessionID()) })
	first := 0
	for i, run := range runs {
		session, err := run.finish(sink)
		if err != nil {
			return err
		}
		if i+1 < len(runs) && runs[i+1].sessionID() == session.Id {
			continue
		}
		session.StartTime, first = runs[first].Session.StartTime, i+1
		if err := sink.Session(session, chroniclev1.Fidelity_FIDELITY_TRANSCRIPT); err != nil {
			return err
		}
	}
	return nil
}
