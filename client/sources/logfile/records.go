package logfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

var errNotARecord = errors.New("not a record of this log")

// A Format reads the records of one kind of log, each a JSON object on a line of its own.
type Format struct {
	// Unwrap, if set, returns the end of a line, from where its record starts.
	Unwrap func(line []byte) []byte
	// Decode consumes one value, and reports whether it is a record. It must have no lasting effect,
	// as the value may yet turn out to be broken.
	Decode func(*rawjson.Scanner) bool
	// Apply acts on the record last decoded, whose bytes are valid until it returns. An error that
	// is a Damage costs the line, and any other ends the read.
	Apply func(Span) error
	// Stream, if set, takes the place of both for a line longer than MaxLine. Its error costs the line.
	Stream func(Span) error
	// Damaged, if set, is told of each line that was skipped in whole or in part.
	Damaged func(line int, cause string)
}

// A Damage is the reason why a well-formed record could not be applied.
type Damage string

func (d Damage) Error() string { return string(d) }

// Records reads every record, even one that shares its line with the debris of a crash, or was spread
// over several. A file that has damaged lines and no record gives sources.ErrNotALog, in place of a report
// on each line.
func (f *File) Records(ctx context.Context, format Format) error {
	return f.records(ctx, format, &cursor{})
}

// A cursor is how far a file's whole lines have been read.
type cursor struct {
	offset int64
	lines  int
	// records counts those applied, and overshot is true if any lies past the offset.
	records  int
	overshot bool
}

func (f *File) records(ctx context.Context, format Format, at *cursor) error {
	r := recordReader{Format: format, found: at.records > 0}
	r.Apply = func(s Span) error {
		at.records++
		return format.Apply(s)
	}
	if at.offset == 0 && format.Stream == nil {
		if err := r.readDocuments(ctx, f); err != nil || r.found {
			at.overshot = true
			return err
		}
	}
	err := f.eachLine(*at, func(l line) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		var err error
		before := at.records
		switch {
		case l.text != nil:
			err = r.read(l)
		case r.Stream != nil:
			r.stream(l)
		default:
			r.damage(l, ErrTooLong)
		}
		if l.open {
			at.overshot = at.records > before || len(r.pending) > 0
		} else {
			at.offset, at.lines = l.offset+l.size, l.number
		}
		if r.found {
			r.report()
		}
		return err
	})
	if err == nil && !r.found && len(r.pending) > 0 {
		return fmt.Errorf("%w: line %d: %w", sources.ErrNotALog, r.pending[0].line, r.pending[0].cause)
	}
	return err
}

type recordReader struct {
	Format
	scanner rawjson.Scanner
	found   bool
	// pending holds damage back until a record shows that the file is a log.
	pending []damagedLine
}

type damagedLine struct {
	line  int
	cause error
}

const maxPending = 1000

func (r *recordReader) read(l line) error {
	var cause error
	// Each failed attempt may scan the rest of the line. The budget keeps their sum linear.
	budget := 8*len(l.text) + 4096
	l.text = bytes.TrimRight(l.text, padding)
	rest := trim(l.text)
	if r.Unwrap != nil {
		rest = trim(r.Unwrap(rest))
	}
	for len(rest) > 0 && budget > 0 {
		r.scanner.Reset(rest)
		isRecord := r.Decode(&r.scanner)
		after := trim(rest[r.scanner.Offset():])
		// What is followed by more JSON is a part of the broken record, however much it looks like one.
		nested := cause != nil && len(after) > 0 && after[0] != '{'
		if isRecord && r.scanner.Err() == nil && !nested {
			at := Span{Offset: l.offset + int64(len(l.text)-len(rest)), Size: int64(r.scanner.Offset()), Line: l.number}
			r.found, rest = true, after
			if err := r.Apply(at); err != nil {
				if _, ok := errors.AsType[Damage](err); !ok {
					return err
				}
				cause = cmp.Or(cause, err)
			}
			continue
		}
		cause = cmp.Or(cause, r.scanner.Err(), errNotARecord)
		next := bytes.Index(rest[1:], []byte(`{"`))
		if next < 0 || errors.Is(r.scanner.Err(), rawjson.ErrTooDeep) {
			break
		}
		budget -= r.scanner.Offset()
		rest = rest[1+next:]
	}
	r.damage(l, cause)
	return nil
}

func (r *recordReader) stream(l line) {
	err := r.Stream(Span{Offset: l.offset, Size: l.size, Line: l.number})
	r.found = r.found || err == nil
	r.damage(l, err)
}

func (r *recordReader) damage(l line, cause error) {
	if cause == nil || l.open && errors.Is(cause, rawjson.ErrTruncated) || len(r.pending) == maxPending {
		return
	}
	r.pending = append(r.pending, damagedLine{l.number, cause})
}

func (r *recordReader) report() {
	for _, d := range r.pending {
		if r.Damaged != nil {
			r.Damaged(d.line, d.cause.Error())
		}
	}
	r.pending = r.pending[:0]
}

// padding is white space, and the NUL bytes that a file system leaves after a power cut.
const padding = " \t\r\n\x00"

func trim(text []byte) []byte { return bytes.TrimLeft(text, padding) }
