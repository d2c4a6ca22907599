package vscodechat

import (
	"slices"

	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// The kinds of mutation.
const (
	replaceAll = iota
	set
	push
	unset
)

const (
	maxPathSteps = 32

	errBadPath = logfile.Damage("the path of a change leads nowhere")
	errTooMany = logfile.Damage("too many requests, items or changes")
)

// A mutation is one line of a mutation log.
type mutation struct {
	kind  int
	path  []rawjson.Value
	value rawjson.Value
	// cut is the length that a push first cuts its array to, if it has one.
	cut rawjson.Value
	// valueEnd is where value ends, counted from the start of the mutation.
	valueEnd int
}

// decode reports whether the value is a mutation.
func (m *mutation) decode(s *rawjson.Scanner) bool {
	*m = mutation{kind: -1, path: m.path[:0]}
	for key := range s.Members() {
		m.setField(string(key), s.Value())
		if string(key) == "v" {
			m.valueEnd = s.Offset()
		}
	}
	return m.kind >= 0
}

func (m *mutation) setField(key string, v rawjson.Value) {
	switch key {
	case "kind":
		if kind, ok := asIndex(v); ok {
			m.kind = kind
		}
	case "k":
		for step := range v.Items() {
			if m.path = append(m.path, step); len(m.path) > maxPathSteps {
				break
			}
		}
	case "v":
		m.value = v
	case "i":
		if string(v) != "null" {
			m.cut = v
		}
	}
}

func asIndex(v rawjson.Value) (int, bool) {
	if n, ok := v.Number(); ok && 0 <= n && n < 1<<31 && n == float64(int(n)) {
		return int(n), true
	}
	return 0, false
}

// cutItems does the first half of a push. An array never grows by it, whatever the length given.
func cutItems[T any](items []T, cut rawjson.Value) ([]T, error) {
	if cut == nil {
		return items, nil
	}
	length, ok := asIndex(cut)
	if !ok {
		return items, errBadPath
	}
	return slices.Delete(items, min(length, len(items)), len(items)), nil
}
