package copilotcli

import (
	"bytes"
	"time"

	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// An event is one line of a log. Its raw fields are valid only until the next line is read.
type event struct {
	kind      rawjson.String
	id        rawjson.String
	agentID   rawjson.String
	timestamp rawjson.Value
	data      rawjson.Object
	// sessionID and usage are on the result that ends a run's standard output.
	sessionID, usage rawjson.Value
	// output is data.result.content. It is most of a log, so it is picked up on the way past.
	output rawjson.String

	// The stream fills in the rest.

	// time is the event's own, else that of the event before.
	time time.Time
	// turn is the index of the turn that the event belongs to.
	turn int
	// prompt is what a person typed, if the event starts a turn.
	prompt       string
	promptLength int
	// copied is true while the events are those that a fork took from its parent.
	copied bool
	// record is the model call of a session.usage_record.
	record record
}

// decode reads the envelope, and reports whether it is an event's.
func (e *event) decode(s *rawjson.Scanner) bool {
	*e = event{data: e.data[:0]}
	hasData := false
	for key := range s.Members() {
		switch string(key) {
		case "type":
			e.kind = s.Value().Body()
		case "id":
			e.id = s.Value().Body()
		case "agentId":
			e.agentID = s.Value().Body()
		case "timestamp":
			e.timestamp = s.Value()
		case "sessionId":
			e.sessionID = s.Value()
		case "usage":
			e.usage = s.Value()
		case "data":
			hasData = true
			e.decodeData(s)
		}
	}
	// Other agents' lines have a type too, but not one of this form.
	return len(e.kind) > 0 && (bytes.IndexByte(e.kind, '.') > 0 || (hasData || e.endsRun()) && e.timestamp != nil)
}

func (e *event) endsRun() bool { return string(e.kind) == "result" && e.sessionID != nil }

func (e *event) decodeData(s *rawjson.Scanner) {
	for key := range s.Members() {
		if string(key) != "result" {
			e.data.Add(key, s.Value())
			continue
		}
		for key := range s.Members() {
			switch string(key) {
			case "content":
				e.output = s.Value().Body()
			case "kind":
				e.data.Add(rawjson.String(resultKind), s.Value())
			case "feedback":
				e.data.Add(rawjson.String(resultFeedback), s.Value())
			}
		}
	}
}

// The keys in data under which the members of data.result are found.
const (
	resultKind     = "result.kind"
	resultFeedback = "result.feedback"
)

func (e *event) bySubagent() bool {
	return len(e.agentID) > 0 || len(e.data.Get("parentToolCallId").Body()) > 0
}
