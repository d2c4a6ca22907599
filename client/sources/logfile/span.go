package logfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

var (
	// ErrTooLong is the cause when a line or value is longer than MaxLine.
	ErrTooLong = fmt.Errorf("longer than %d MiB", MaxLine>>20)
	errShrank  = errors.New("the file shrank while it was read")
)

// A Span is a part of a file's text. A source that cannot use a value until the log has ended keeps
// the value's span in place of the value.
type Span struct {
	Offset, Size int64
	// Line is the line, counted from 1, on which it starts.
	Line int
}

// Whole returns the span of all of the text.
func (f *File) Whole() Span { return Span{Size: f.Size(), Line: 1} }

// Load returns a span's text, which is valid until the next Load. Records loads long lines in the same
// place, so use Copy from its callbacks.
func (f *File) Load(s Span) ([]byte, error) {
	if s.Size > MaxLine {
		return nil, ErrTooLong
	}
	if int64(len(f.loaded)) < s.Size {
		f.loaded = make([]byte, 1<<bits.Len64(uint64(s.Size-1)))
	}
	return f.readInto(f.loaded[:s.Size], s.Offset)
}

// Copy is like Load, but the text is the caller's to keep.
func (f *File) Copy(s Span) ([]byte, error) {
	if s.Size > MaxLine {
		return nil, ErrTooLong
	}
	return f.readInto(make([]byte, s.Size), s.Offset)
}

func (f *File) readInto(text []byte, offset int64) ([]byte, error) {
	if n, err := f.text.ReadAt(text, offset); n < len(text) {
		if errors.Is(err, io.EOF) {
			err = errShrank
		}
		return nil, err
	}
	return text, nil
}

// Split visits the members of the object, or the items of the array, that a span holds. It takes no
// memory to speak of, whatever their size, and leaves it to the caller to check those that it loads.
//
// opener is '{' or '[', and any other value gives rawjson.ErrSyntax. Of a value that is cut off, Split
// visits what there is and then returns rawjson.ErrTruncated.
func (f *File) Split(s Span, opener byte, visit func(key string, value Span) error) error {
	reader := readers.Get().(*bufio.Reader)
	reader.Reset(io.NewSectionReader(f.text, s.Offset, s.Size))
	defer release(reader)

	sp := splitter{opener: opener, visit: visit, offset: s.Offset, line: s.Line}
	for {
		chunk, err := reader.Peek(reader.Size())
		if done, err := sp.feed(chunk); done || err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			return cmp.Or(sp.endValue(sp.offset), rawjson.ErrTruncated)
		}
		if err != nil {
			return err
		}
		_, _ = reader.Discard(len(chunk)) // it is buffered
	}
}

// A splitter follows only strings and brackets.
type splitter struct {
	opener byte
	visit  func(string, Span) error

	offset            int64
	line, depth       int
	inString, escaped bool
	// inValue is false while an object's key is being read.
	inValue bool
	key     []byte
	// value has no Line until its first byte is met.
	value Span
}

const longestKey = 64

func (sp *splitter) feed(chunk []byte) (done bool, err error) {
	for i := 0; i < len(chunk); i++ {
		c, at := chunk[i], sp.offset+int64(i)
		switch {
		case sp.escaped:
			sp.escaped = false
		case sp.inString && c == '\\':
			sp.escaped = true
		case sp.inString && c == '"':
			sp.inString = false
		case sp.inString && !sp.inValue:
			if len(sp.key) < longestKey {
				sp.key = append(sp.key, c)
			}
		case sp.inString:
			for i+1 < len(chunk) && chunk[i+1] != '"' && chunk[i+1] != '\\' {
				i++
			}
		case c == '\n':
			sp.line++
		case c <= ' ':
		case sp.depth == 0:
			if c != sp.opener {
				return true, rawjson.ErrSyntax
			}
			sp.depth, sp.inValue = 1, c == '['
		case sp.depth == 1 && (c == ',' || c == '}' || c == ']'):
			if err := sp.endValue(at); err != nil || c != ',' {
				return true, err
			}
		case !sp.inValue:
			sp.inString, sp.inValue = c == '"', c == ':'
		default:
			sp.inside(c, at)
		}
	}
	sp.offset += int64(len(chunk))
	return false, nil
}

func (sp *splitter) inside(c byte, at int64) {
	if sp.value.Line == 0 {
		sp.value = Span{Offset: at, Line: sp.line}
	}
	switch c {
	case '"':
		sp.inString = true
	case '{', '[':
		sp.depth++
	case '}', ']':
		sp.depth--
	}
}

func (sp *splitter) endValue(end int64) error {
	key, value := string(sp.key), sp.value
	sp.key, sp.value, sp.inValue = sp.key[:0], Span{}, sp.opener == '['
	if value.Line == 0 {
		return nil
	}
	value.Size = end - value.Offset
	return sp.visit(key, value)
}
