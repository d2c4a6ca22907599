package claudecode

import (
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// A record is one line of a log. It is valid only until the next line is read.
type record struct {
	kind rawjson.String
	// fields are the line's members, and message those of its message other than the content.
	fields, message rawjson.Object
	blocks          []block
	// delegated is true for a subagent's record that came inside another.
	delegated bool
}

// A block is a part of a message's content. Content that is a plain string is one text block.
type block struct {
	kind, id, text       rawjson.String
	name, input, isError rawjson.Value
}

// decode reads a line in one pass, and reports whether it is a record.
func (r *record) decode(s *rawjson.Scanner) bool {
	*r = record{fields: r.fields[:0], message: r.message[:0], blocks: r.blocks[:0]}
	for key := range s.Members() {
		switch string(key) {
		case "type":
			r.kind = s.Value().Body()
		case "message":
			for key := range s.Members() {
				if string(key) == "content" {
					r.decodeContent(s)
				} else {
					r.message.Add(key, s.Value())
				}
			}
		default:
			r.fields.Add(key, s.Value())
		}
	}
	return len(r.kind) > 0
}

func (r *record) decodeContent(s *rawjson.Scanner) {
	if !s.AtArray() {
		r.blocks = turns.Append(r.blocks, block{kind: rawjson.String("text"), text: s.Value().Body()})
		return
	}
	for range s.Items() {
		var b block
		for key := range s.Members() {
			switch string(key) {
			case "type":
				b.kind = s.Value().Body()
			case "id", "tool_use_id":
				b.id = s.Value().Body()
			case "text", "content":
				b.text = firstText(s)
			case "name":
				b.name = s.Value()
			case "input":
				b.input = s.Value()
			case "is_error":
				b.isError = s.Value()
			}
		}
		r.blocks = turns.Append(r.blocks, b)
	}
}

// firstText consumes a string, or a list of blocks of which the first text stands for all.
func firstText(s *rawjson.Scanner) (text rawjson.String) {
	if !s.AtArray() {
		return s.Value().Body()
	}
	for range s.Items() {
		for key := range s.Members() {
			if string(key) == "text" && len(text) == 0 {
				text = s.Value().Body()
			}
		}
	}
	return text
}

func (r *record) label(key string) string { return extract.Label(r.fields.Get(key)) }

func (r *record) is(flag string) bool { return r.fields.Get(flag).IsTrue() }
