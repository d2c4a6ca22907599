package claudecode

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// A queue has what the person typed while the agent was at work. An entry that waits for the turn's end comes
// back as a prompt. One that the agent takes up in mid-turn may leave no other record than its removal.
type queue struct {
	waiting []rawjson.String
	// absorbed has those that were removed, until it is clear that no prompt repeats them.
	absorbed []rawjson.String
}

func (q *queue) apply(r *record) {
	content := r.fields.Get("content").Body()
	i := slices.IndexFunc(q.waiting, func(entry rawjson.String) bool { return len(content) == 0 || bytes.Equal(entry, content) })
	switch operation := string(r.fields.Get("operation").Body()); {
	case operation == "enqueue":
		q.waiting = turns.Append(q.waiting, slices.Clone(content))
	case operation == "popAll": // the person took them back to edit
		q.waiting = nil
	case i >= 0:
		if operation == "remove" {
			q.absorbed = turns.Append(q.absorbed, q.waiting[i])
		}
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
}

// delivered notes that a text has a record of its own.
func (q *queue) delivered(text rawjson.String) {
	for _, entries := range [][]rawjson.String{q.absorbed, q.waiting} {
		if i := slices.IndexFunc(entries, func(entry rawjson.String) bool { return bytes.Equal(trimSpace(entry), text) }); i >= 0 {
			entries[i] = nil // it keeps its place, since a removal need not say what it removes
			return
		}
	}
}

var slashCommand = regexp.MustCompile(`^/[\w:-]+(?: |$)`)

// sayPending tells a Builder what the person said that has turned out to begin no turn. It does not change the conversation.
func (c *conversation) sayPending(b *turns.Builder) {
	for _, text := range c.queue.absorbed {
		if text = withoutContext(text); slashCommand.Match(text.Head(limits.Line)) {
			b.Say(turns.Command, text)
		} else if !isInjected(text) {
			b.Say(turns.Interjection, text)
		}
	}
	if c.command != nil && b.Prompts > 0 {
		b.Say(turns.Command, rawjson.Escape(c.command.line()))
	}
}

// flushPending is sayPending for the conversation's own Builder.
func (c *conversation) flushPending() {
	c.sayPending(c.Builder)
	c.queue.absorbed, c.command = nil, nil
}
