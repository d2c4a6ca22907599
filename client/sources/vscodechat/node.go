package vscodechat

import (
	"iter"
	"maps"
	"slices"

	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// maxChildren is the most members or items of a value that mutations change.
const maxChildren = 100_000

// A node is a JSON value that mutations can change. It stays raw text until a path leads into it, and
// then has either fields or items. A nil node is an absent value.
type node struct {
	raw    rawjson.Value
	fields map[string]*node
	items  []*node
}

// get returns the value at a path of keys.
func (n *node) get(keys ...string) rawjson.Value {
	for _, key := range keys {
		n = n.field(key)
	}
	switch {
	case n == nil:
		return nil
	case n.raw != nil:
		return n.raw
	}
	return n.appendTo(nil)
}

func (n *node) field(key string) *node {
	if n == nil || !n.openObject() {
		return nil
	}
	return n.fields[key]
}

// each yields the items of an array.
func (n *node) each() iter.Seq[rawjson.Value] {
	return func(yield func(rawjson.Value) bool) {
		if n == nil {
			return
		}
		if n.raw != nil {
			n.raw.Items()(yield)
		}
		for _, item := range n.items {
			if !yield(item.get()) {
				return
			}
		}
	}
}

// openObject splits an object into its fields. It reports false for any other value.
func (n *node) openObject() bool {
	if n.raw.IsObject() {
		n.fields = map[string]*node{}
		for key, v := range n.raw.Members() {
			if n.fields[string(key)] = (&node{raw: v}); len(n.fields) == maxChildren {
				break
			}
		}
		n.raw = nil
	}
	return n.fields != nil
}

// openArray is openObject for an array.
func (n *node) openArray() bool {
	if n.raw.IsArray() {
		for v := range n.raw.Items() {
			if n.items = append(n.items, &node{raw: v}); len(n.items) == maxChildren {
				break
			}
		}
		n.raw = nil
	}
	return n.raw == nil && n.fields == nil
}

// apply returns n as a mutation leaves it, given the part of the mutation's path that is below n.
// After an error it is as it was.
func (n *node) apply(m *mutation, path []rawjson.Value) (*node, error) {
	if len(path) == 0 {
		return n.replace(m)
	}
	if path[0].IsString() {
		key := string(path[0].Body())
		if n == nil || string(n.raw) == "null" {
			n = &node{fields: map[string]*node{}}
		}
		if !n.openObject() || len(n.fields) >= maxChildren {
			return n, errBadPath
		}
		child, err := n.fields[key].apply(m, path[1:])
		n.fields[key] = child
		return n, err
	}
	i, ok := asIndex(path[0])
	if !ok || n == nil || !n.openArray() || i > len(n.items) || i >= maxChildren {
		return n, errBadPath
	}
	if i == len(n.items) {
		if len(path) > 1 {
			return n, errBadPath
		}
		n.items = append(n.items, nil)
	}
	child, err := n.items[i].apply(m, path[1:])
	n.items[i] = child
	return n, err
}

func (n *node) replace(m *mutation) (*node, error) {
	if m.kind != push {
		if m.kind == unset || m.value == nil {
			return nil, nil
		}
		return &node{raw: m.value}, nil
	}
	if n == nil || string(n.raw) == "null" {
		n = &node{}
	}
	if !n.openArray() {
		return n, errBadPath
	}
	var err error
	if n.items, err = cutItems(n.items, m.cut); err != nil {
		return n, err
	}
	for v := range m.value.Items() {
		if len(n.items) >= maxChildren {
			return n, errTooMany
		}
		n.items = append(n.items, &node{raw: v})
	}
	return n, nil
}

// size returns about how much memory the node holds.
func (n *node) size() int {
	const overhead = 64
	if n == nil {
		return 0
	}
	size := overhead + len(n.raw)
	for key, field := range n.fields {
		size += len(key) + field.size()
	}
	for _, item := range n.items {
		size += item.size()
	}
	return size
}

func (n *node) appendTo(text []byte) []byte {
	switch {
	case n == nil:
		return append(text, "null"...)
	case n.raw != nil:
		return append(text, n.raw...)
	case n.fields != nil:
		text = append(text, '{')
		for i, key := range slices.Sorted(maps.Keys(n.fields)) {
			if i > 0 {
				text = append(text, ',')
			}
			text = n.fields[key].appendTo(append(text, `"`+key+`":`...))
		}
		return append(text, '}')
	}
	text = append(text, '[')
	for i, item := range n.items {
		if i > 0 {
			text = append(text, ',')
		}
		text = item.appendTo(text)
	}
	return append(text, ']')
}
