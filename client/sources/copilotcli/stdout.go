package copilotcli

import (
	"context"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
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

// A run is the output of one command. A file has several if they were appended to it.
type run struct {
	talk  *conversation
	usage ledger
}

// Read implements sources.Source. No turn can be sent before the line that names its session.
func (Stdout) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	file, err := logfile.Open(log.Path)
	if err != nil {
		return err
	}
	defer file.Close()

	var runs []*run
	ended := true
	err = stream(ctx, file, keep, sink.Damaged, func(e *event) error {
		if ended {
			runs = append(runs, &run{talk: newConversation(&folder{name: sources.Stem(log.Path)}, keep, file.Modified())})
		}
		r := runs[len(runs)-1]
		ended = e.endsRun()
		return r.add(e)
	})
	if err != nil {
		return err
	}
	runs = slices.DeleteFunc(runs, func(r *run) bool { return !r.talk.prompted })
	slices.SortStableFunc(runs, func(a, b *run) int { return strings.Compare(a.talk.sessionID(), b.talk.sessionID()) })
	first := 0
	for i, r := range runs {
		if err := r.send(sink); err != nil {
			return err
		}
		if i+1 < len(runs) && runs[i+1].talk.sessionID() == r.talk.sessionID() {
			continue
		}
		session := r.talk.session()
		session.StartTime, first = extract.Timestamp(runs[first].talk.startTime()), i+1
		if err := sink.Session(session, chroniclev1.Fidelity_FIDELITY_TRANSCRIPT); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) add(e *event) error {
	r.usage.add(e)
	r.talk.add(e)
	return nil
}

func (r *run) send(sink sources.Sink) error {
	r.usage.close()
	for _, t := range r.talk.takeRest() {
		r.usage.bill(t)
		if err := sink.Turn(r.talk.sessionID(), r.talk.finish(t)); err != nil {
			return err
		}
	}
	return nil
}
