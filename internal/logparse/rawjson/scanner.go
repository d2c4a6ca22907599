// Package rawjson reads JSON in place. Logs are almost all tool output that nobody keeps, so the cost
// of reading one is the cost of stepping over strings. General decoders copy their input or unescape
// whole strings; this one does neither, and can take the ends or the size of a string of any length.
//
// Structure is checked strictly. What is inside a string or number is checked only when it is read,
// and a value of the wrong type reads as absent, so that one odd field never costs a record.
package rawjson

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 200

// The ways in which a scan fails. None quotes the input.
var (
	ErrSyntax    = errors.New("invalid JSON")
	ErrTruncated = errors.New("JSON is cut off")
	ErrTooDeep   = fmt.Errorf("JSON is nested more than %d deep", MaxDepth)
)

// A Scanner walks one JSON value, once. After an error it yields nothing more.
type Scanner struct {
	text  []byte
	pos   int
	depth int
	err   error
}

// Reset points the scanner at the start of text. Values alias text.
func (s *Scanner) Reset(text []byte) { *s = Scanner{text: text} }

// Err returns the first error met.
func (s *Scanner) Err() error { return s.err }

// Offset returns the number of bytes consumed.
func (s *Scanner) Offset() int { return s.pos }

// Value consumes the next value. It is nil after an error.
func (s *Scanner) Value() Value {
	c := s.peek()
	start := s.pos
	switch c {
	case '"':
		s.skipString()
	case '{':
		for more := s.open('}'); more; more = s.next('}') {
			s.key()
			s.Value()
		}
	case '[':
		for more := s.open(']'); more; more = s.next(']') {
			s.Value()
		}
	default:
		s.skipScalar()
	}
	if s.err != nil {
		return nil
	}
	return s.text[start:s.pos:s.pos]
}

// Members consumes the next value and, if it is an object, yields its keys. The loop's body may
// consume the member's value; if it does not, the value is skipped.
func (s *Scanner) Members() iter.Seq[String] {
	return func(yield func(String) bool) {
		if s.peek() != '{' {
			s.Value()
			return
		}
		for more := s.open('}'); more; more = s.next('}') {
			key := s.key()
			start := s.pos
			if s.err != nil || !yield(key) {
				return
			}
			if s.pos == start {
				s.Value()
			}
		}
	}
}

// Items consumes the next value and, if it is an array, yields before each item. As with Members, an
// item that the loop's body does not consume is skipped.
func (s *Scanner) Items() iter.Seq[int] {
	return func(yield func(int) bool) {
		if s.peek() != '[' {
			s.Value()
			return
		}
		for i, more := 0, s.open(']'); more; i, more = i+1, s.next(']') {
			start := s.pos
			if s.err != nil || !yield(i) {
				return
			}
			if s.pos == start {
				s.Value()
			}
		}
	}
}

// AtArray reports whether the next value is an array.
func (s *Scanner) AtArray() bool { return s.peek() == '[' }

// peek returns the next byte that is not white space, or 0 if there is none.
func (s *Scanner) peek() byte {
	for ; s.pos < len(s.text) && s.err == nil; s.pos++ {
		if c := s.text[s.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *Scanner) fail() {
	switch {
	case s.err != nil:
	case s.pos >= len(s.text):
		s.err = ErrTruncated
	default:
		s.err = ErrSyntax
	}
}

// open enters an array or object, and reports whether it has a first item.
func (s *Scanner) open(closer byte) bool {
	s.pos++
	if s.depth++; s.depth > MaxDepth {
		s.err = ErrTooDeep
		return false
	}
	return s.peek() != closer || s.next(closer)
}

// next steps past a comma and reports true, or past the closer.
func (s *Scanner) next(closer byte) bool {
	switch s.peek() {
	case ',':
		s.pos++
		return true
	case closer:
		s.pos++
		s.depth--
	default:
		s.fail()
	}
	return false
}

func (s *Scanner) key() String {
	if s.peek() != '"' {
		s.fail()
		return nil
	}
	start := s.pos
	s.skipString()
	end := s.pos
	if s.peek() != ':' {
		s.fail()
		return nil
	}
	s.pos++
	return s.text[start+1 : end-1]
}

func (s *Scanner) skipString() {
	text, pos := s.text, s.pos+1
	for {
		i := bytes.IndexByte(text[pos:], '"')
		if i < 0 {
			s.pos = len(text)
			s.fail()
			return
		}
		pos += i + 1
		if !escaped(text, pos-1) {
			s.pos = pos
			return
		}
	}
}

func (s *Scanner) skipScalar() {
	start := s.pos
	for s.pos < len(s.text) && inScalar(s.text[s.pos]) {
		s.pos++
	}
	switch word := s.text[start:s.pos]; {
	case Value(word).isNumber(), string(word) == "true", string(word) == "false", string(word) == "null":
	default:
		s.fail()
	}
}

func inScalar(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || c == '.' || c == '-' || c == '+' || c == 'E'
}

// escaped reports whether an odd number of backslashes comes right before text[i].
func escaped(text []byte, i int) bool {
	odd := false
	for ; i > 0 && text[i-1] == '\\'; i-- {
		odd = !odd
	}
	return odd
}
