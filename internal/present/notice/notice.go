// Package notice carries remarks about an answer, such as that the server was out of reach, from
// the connection that made a call to the front end that shows its result.
package notice

import (
	"context"
	"slices"
	"sync"
)

// A List collects the notices of one request. It is safe for concurrent use.
type List struct {
	mu    sync.Mutex
	texts []string
}

type key struct{}

// Collect returns a context whose notices go to the list.
func Collect(ctx context.Context) (context.Context, *List) {
	list := &List{}
	return context.WithValue(ctx, key{}, list), list
}

// Add notes a text, once, and reports whether anyone is collecting.
func Add(ctx context.Context, text string) bool {
	list, ok := ctx.Value(key{}).(*List)
	if !ok {
		return false
	}
	list.mu.Lock()
	defer list.mu.Unlock()
	if !slices.Contains(list.texts, text) {
		list.texts = append(list.texts, text)
	}
	return true
}

// All returns the notices so far.
func (l *List) All() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.texts)
}
