package vscodechat

import (
	"context"
	"errors"
	"slices"

	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

const (
	// maxChanges bounds an outline's memory. VS Code rewrites a log after about a thousand.
	maxChanges = 1_000_000
	// maxLost is the most requests that damaged lines are believed to have held.
	maxLost = 1000
)

// sessionFields are the members of a session that are read, besides its requests. Drafts and queued
// prompts are not history.
var sessionFields = []string{
	"sessionId", "creationDate", "lastMessageDate", "customTitle", "computedTitle", "workingDirectory", "repoData",
}

// An outline says where in a file the parts of a session are. It holds none of their content.
type outline struct {
	file     *logfile.File
	fields   map[string]history
	requests []history
	// hasRequests is true if the file has a list of requests, even an empty one.
	hasRequests bool
	changes     int
	// lostAt is where in requests those of a damaged line would have gone, or -1.
	lostAt int
}

// A history is a value's first state, if it has one, and the mutations that followed.
type history struct {
	base    logfile.Span
	changes []logfile.Span
}

// readSession replaces the outline with that of a whole session object.
func (o *outline) readSession(session logfile.Span) error {
	*o = outline{file: o.file, fields: map[string]history{}, lostAt: -1}
	return o.file.Split(session, '{', func(key string, value logfile.Span) error {
		if key == "requests" {
			o.hasRequests = true
			return o.addRequests(value)
		}
		if slices.Contains(sessionFields, key) {
			o.fields[key] = history{base: value}
		}
		return nil
	})
}

func (o *outline) addRequests(array logfile.Span) error {
	if array.Size == 0 {
		return nil
	}
	return o.file.Split(array, '[', func(_ string, request logfile.Span) error {
		if len(o.requests) >= limits.SessionTurns {
			return errTooMany
		}
		o.requests = append(o.requests, history{base: request})
		return nil
	})
}

// replay builds the outline of a mutation log.
func (o *outline) replay(ctx context.Context, damaged func(line int, cause string)) error {
	o.fields = map[string]history{}
	var m mutation
	return o.file.Records(ctx, logfile.Format{
		Decode: m.decode,
		Apply: func(at logfile.Span) error {
			size := int64(len(m.value))
			value := logfile.Span{Offset: at.Offset + int64(m.valueEnd) - size, Size: size, Line: at.Line}
			return asDamage(o.apply(&m, at, value))
		},
		Stream: o.applyLong,
		Damaged: func(line int, cause string) {
			if o.hasRequests {
				o.lostAt = len(o.requests)
			}
			damaged(line, cause)
		},
	})
}

// applyLong takes a line that is too long to hold, as a rewritten log's only line can be.
func (o *outline) applyLong(line logfile.Span) error {
	const longestField = 4 << 10
	m := mutation{kind: -1}
	var value logfile.Span
	err := o.file.Split(line, '{', func(key string, field logfile.Span) error {
		if key == "v" {
			value = field
		} else if field.Size <= longestField {
			text, err := o.file.Copy(field)
			v, _ := rawjson.Parse(text)
			m.setField(key, v)
			return err
		}
		return nil
	})
	if err != nil {
		return err
	}
	if m.kind < 0 {
		return logfile.ErrTooLong
	}
	return o.apply(&m, line, value)
}

// apply files a mutation, found at a span, under the value that it changes.
func (o *outline) apply(m *mutation, at, value logfile.Span) error {
	switch {
	case m.kind == replaceAll:
		before := *o
		err := o.readSession(value)
		if err != nil && len(o.requests) == 0 {
			*o = before
		}
		return err
	case m.kind > unset || len(m.path) == 0:
		return nil
	case len(m.path) > maxPathSteps:
		return errBadPath
	}
	key := string(m.path[0].Body())
	if key != "requests" && !slices.Contains(sessionFields, key) {
		return nil
	}
	if o.changes++; o.changes > maxChanges {
		return errTooMany
	}
	switch {
	case key != "requests":
		h := o.fields[key]
		h.changes = append(h.changes, at)
		o.fields[key] = h
		return nil
	case len(m.path) == 1:
		return o.changeList(m, value)
	}
	i, ok := asIndex(m.path[1])
	if ok && i == len(o.requests) && len(m.path) == 2 && i < limits.SessionTurns {
		o.requests = append(o.requests, history{})
	}
	if !ok || !o.reach(i+1) {
		return errBadPath
	}
	o.requests[i].changes = append(o.requests[i].changes, at)
	return nil
}

func (o *outline) changeList(m *mutation, value logfile.Span) (err error) {
	switch m.kind {
	case unset:
		o.requests = nil
		return nil
	case set:
		o.requests = nil
	default:
		if length, ok := asIndex(m.cut); ok {
			o.reach(length)
		}
		if o.requests, err = cutItems(o.requests, m.cut); err != nil {
			return err
		}
	}
	o.lostAt = min(o.lostAt, len(o.requests))
	return o.addRequests(value)
}

// reach reports whether there are that many requests. If a damaged line may have held the missing ones,
// it puts blanks in their place, so that later changes still land on the requests they are meant for.
func (o *outline) reach(length int) bool {
	lost := length - len(o.requests)
	if lost > 0 && o.lostAt >= 0 && lost <= maxLost && length <= limits.SessionTurns {
		o.requests = slices.Insert(o.requests, min(o.lostAt, len(o.requests)), make([]history, lost)...)
		o.lostAt = -1
	}
	return length <= len(o.requests)
}

// asDamage marks a fault of the log's content, as opposed to a failure to read the file.
func asDamage(err error) error {
	for _, fault := range []error{rawjson.ErrSyntax, rawjson.ErrTruncated, rawjson.ErrTooDeep, logfile.ErrTooLong} {
		if errors.Is(err, fault) {
			return logfile.Damage(err.Error())
		}
	}
	return err
}
