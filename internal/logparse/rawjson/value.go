package rawjson

import (
	"iter"
	"strconv"
)

// A Value is the text of one JSON value that a Scanner has accepted. Nil is an absent value.
type Value []byte

// Parse returns the first value in text.
func Parse(text []byte) (Value, error) {
	s := Scanner{text: text}
	v := s.Value()
	return v, s.err
}

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) > 1 && v[0] == '"' }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return len(v) > 0 && v[0] == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return len(v) > 0 && v[0] == '[' }

// IsTrue reports whether v is true.
func (v Value) IsTrue() bool { return string(v) == "true" }

// IsFalse reports whether v is false, which an absent value is not.
func (v Value) IsFalse() bool { return string(v) == "false" }

func (v Value) isNumber() bool { return len(v) > 0 && (v[0] == '-' || '0' <= v[0] && v[0] <= '9') }

// Body returns a string's text, still escaped. It is empty for any other value.
func (v Value) Body() String {
	if !v.IsString() {
		return nil
	}
	return String(v[1 : len(v)-1])
}

// Number returns v if it is a finite number.
func (v Value) Number() (float64, bool) {
	const longest = 64
	if !v.isNumber() || len(v) > longest || len(v) > 1 && v[1] == 'i' { // ParseFloat accepts "-inf"
		return 0, false
	}
	n, err := strconv.ParseFloat(string(v), 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

// Members yields an object's members.
func (v Value) Members() iter.Seq2[String, Value] {
	return func(yield func(String, Value) bool) {
		if !v.IsObject() {
			return
		}
		s := Scanner{text: v}
		for more := s.open('}'); more; more = s.next('}') {
			if key := s.key(); !yield(key, s.Value()) {
				return
			}
		}
	}
}

// Items yields an array's items.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		s := Scanner{text: v}
		for more := s.open(']'); more; more = s.next(']') {
			if !yield(s.Value()) {
				return
			}
		}
	}
}

// Get returns a member of an object. Each call scans the object; to look up many keys, use an Object.
func (v Value) Get(key string) Value {
	for k, member := range v.Members() {
		if string(k) == key {
			return member
		}
	}
	return nil
}

// maxMembers bounds the memory that an Object takes.
const maxMembers = 256

// An Object is an index of an object's first few hundred members.
type Object []member

type member struct {
	key   String
	value Value
}

// Add indexes one member.
func (o *Object) Add(key String, value Value) {
	if len(*o) < maxMembers {
		*o = append(*o, member{key, value})
	}
}

// Reset makes o the index of v, reusing its memory.
func (o *Object) Reset(v Value) {
	clear(*o)
	*o = (*o)[:0]
	for key, value := range v.Members() {
		o.Add(key, value)
	}
}

// Get returns a member.
func (o Object) Get(key string) Value {
	for i := range o {
		if string(o[i].key) == key {
			return o[i].value
		}
	}
	return nil
}

// First returns the first of the named members that the object has.
func (v Value) First(keys ...string) Value {
	for _, key := range keys {
		if member := v.Get(key); member != nil {
			return member
		}
	}
	return nil
}
