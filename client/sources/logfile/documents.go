package logfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/chronicle/chronicle/client/sources"
)

// reformatted matches the start of records that were indented, or gathered into an array, as jq does.
var reformatted = regexp.MustCompile(`^\s*(?:\[\s*\{|\{[ \t\r]*\n)`)

// readDocuments reads a reformatted log whole, up to its first broken record. It reads nothing of a log
// that does not start with such a record, which is then left to be read by lines.
func (r *recordReader) readDocuments(ctx context.Context, f *File) error {
	start, err := f.Load(Span{Size: min(f.Size(), 64)})
	if err != nil || !reformatted.Match(start) {
		return err
	}
	text, err := f.Copy(f.Whole())
	if errors.Is(err, ErrTooLong) {
		return fmt.Errorf("%w: indented JSON that is %w; put each record on one line", sources.ErrNotALog, err)
	} else if err != nil {
		return err
	}
	at, counted := line{number: 1}, 0
	for rest := bytes.TrimPrefix(trim(text), []byte("[")); r.scanner.Err() == nil; rest = rest[r.scanner.Offset():] {
		if rest = bytes.TrimLeft(rest, padding+",]"); len(rest) == 0 || ctx.Err() != nil {
			return ctx.Err()
		}
		offset := len(text) - len(rest)
		at.number, counted = at.number+bytes.Count(text[counted:offset], []byte("\n")), offset
		r.scanner.Reset(rest)
		cause := errNotARecord
		if isRecord := r.Decode(&r.scanner); isRecord && r.scanner.Err() == nil {
			r.found, cause = true, r.Apply(Span{Offset: int64(offset), Size: int64(r.scanner.Offset()), Line: at.number})
			if _, ok := errors.AsType[Damage](cause); cause != nil && !ok {
				return cause
			}
		}
		if !r.found {
			break
		}
		r.damage(at, cmp.Or(r.scanner.Err(), cause))
		r.report()
	}
	return nil
}
