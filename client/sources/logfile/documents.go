package logfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/internal/rawjson"
)

// Documents is Records for a format that people also keep indented, or as one array. A file that starts
// like that is read whole, and its first damage ends it.
func (f *File) Documents(ctx context.Context, format Format) error {
	start, err := f.Load(Span{Size: min(f.Size(), 64)})
	if err != nil {
		return err
	}
	if !indented.Match(start) {
		return f.Records(ctx, format)
	}
	text, err := f.Copy(f.Whole())
	if err != nil {
		return fmt.Errorf("%w: indented JSON that is %w; put each record on one line", sources.ErrNotALog, err)
	}
	rest, line, found := bytes.TrimPrefix(trim(text), []byte("[")), 1, false
	var scanner rawjson.Scanner
	for counted := 0; ; rest = rest[scanner.Offset():] {
		if rest = bytes.TrimLeft(rest, padding+",]"); len(rest) == 0 || ctx.Err() != nil {
			return ctx.Err()
		}
		offset := len(text) - len(rest)
		line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
		scanner.Reset(rest)
		isRecord := format.Decode(&scanner)
		cause := scanner.Err()
		switch {
		case cause != nil:
		case isRecord:
			found, cause = true, format.Apply(Span{Offset: int64(offset), Size: int64(scanner.Offset()), Line: line})
			if _, ok := errors.AsType[Damage](cause); cause != nil && !ok {
				return cause
			}
		default:
			cause = errNotARecord
		}
		if cause != nil && !found {
			return fmt.Errorf("%w: line %d: %w", sources.ErrNotALog, line, cause)
		}
		if cause != nil && format.Damaged != nil {
			format.Damaged(line, cause.Error())
		}
		if scanner.Err() != nil {
			return nil //nolint:nilerr // it was reported as damage
		}
	}
}

var indented = regexp.MustCompile(`^\s*(?:\[|\{[ \t\r]*\n)`)
