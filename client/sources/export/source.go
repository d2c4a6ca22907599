// Package export reads Chronicle's own export, so that an export is a backup.
package export

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// Source reads JSON Lines of chronicle.v1.SessionTurns. A long session goes on over consecutive lines.
type Source struct{ sources.NamedOnly }

var _ sources.Source = Source{}

// Name implements sources.Source.
func (Source) Name() string { return "export" }

// Version implements sources.Source.
func (Source) Version() int { return 1 }

var (
	firstKey = regexp.MustCompile(`(?m)^[\s\[]*\{\s*"(?:session"\s*:\s*\{|turns"\s*:\s*\[)`)
	ownKey   = regexp.MustCompile(`"(?:turnCount|turn_count|filterVersion|filter_version)"\s*:`)
)

// Recognize implements sources.Source.
func (Source) Recognize(path string, head []byte) (sources.Log, bool) {
	return sources.Log{Path: path}, firstKey.Match(head) && ownKey.Match(head)
}

const errMalformed = logfile.Damage("not a session as Chronicle exports it")

// Read implements sources.Source. A file that holds one indented session, as `show --json` prints it, is read too.
func (Source) Read(ctx context.Context, log sources.Log, _ sources.Keep, sink sources.Sink) error {
	file, err := logfile.Open(log.Path)
	if err != nil {
		return err
	}
	defer file.Close()

	r := reader{sink: sink}
	var line rawjson.Value
	err = file.Records(ctx, logfile.Format{
		Decode: func(s *rawjson.Scanner) bool {
			line = s.Value()
			return line.Get("session").IsObject()
		},
		Apply:   func(logfile.Span) error { return r.add(line) },
		Damaged: sink.Damaged,
	})
	if err != nil {
		return err
	}
	return r.end()
}

type reader struct {
	sink sources.Sink
	// session is the one whose turns are being sent.
	session *chroniclev1.Session
}

func (r *reader) add(line []byte) error {
	part := &chroniclev1.SessionTurns{}
	// The decoder's own error would quote the line.
	if (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(bytes.ToValidUTF8(line, []byte("\ufffd")), part) != nil {
		return errMalformed
	}
	session := part.GetSession()
	untimed := func(t *chroniclev1.Turn) bool { return !t.GetTime().IsValid() }
	if session.GetId() != extract.SessionID(session.GetId()) || slices.ContainsFunc(part.GetTurns(), untimed) {
		return errMalformed
	}
	if len(part.GetTurns()) == 0 {
		return nil
	}
	if session.GetId() != r.session.GetId() {
		if err := r.end(); err != nil {
			return err
		}
		r.session = session
		session.StartTime = cmp.Or(session.StartTime, proto.CloneOf(part.Turns[0].Time))
	}
	for _, turn := range part.GetTurns() {
		turn.Hash, turn.Index = 0, 0
		if turn.GetEndTime().AsTime().Before(turn.GetTime().AsTime()) {
			turn.EndTime = proto.CloneOf(turn.GetTime())
		}
		if err := r.sink.Turn(session.GetId(), turn); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) end() error {
	if r.session == nil {
		return nil
	}
	return r.sink.Session(r.session, chroniclev1.Fidelity_FIDELITY_TRANSCRIPT)
}
