package otlp

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// linkPrefix starts the trace id of a link, and the id of a subagent's thread follows. Each of Codex's subagents
// reports under a thread of its own, and only its parent says whose that is. Codex's log has its work in the
// parent's session, so as a session of its own it would count twice.
const linkPrefix = "subagent:"

// link returns the span which says that one thread started another, at the time of the span that told of it.
func link(from *chroniclev1.Span, parent, child string) []*chroniclev1.Span {
	if child == "" || child == parent {
		return nil
	}
	return inSession(&chroniclev1.Span{
		TraceId: linkPrefix + extract.SessionID(child), SpanId: "0", Operation: isLink, Agent: from.Agent,
		Part: &chroniclev1.Turn{Time: proto.CloneOf(from.Part.Time), EndTime: proto.CloneOf(from.Part.EndTime)},
	}, parent)
}

// LinksOf returns the links that a log states. Nothing else tells of the threads that Codex starts by itself, as for a review.
func LinksOf(c *chroniclev1.Copy) (links []*chroniclev1.Span) {
	session := c.GetSession()
	if session.GetEndTime() == nil {
		return nil
	}
	ended := &chroniclev1.Span{Agent: session.GetAgent(), Part: &chroniclev1.Turn{Time: session.GetEndTime(), EndTime: session.GetEndTime()}}
	for _, thread := range c.GetSubagentThreads() {
		links = append(links, link(ended, session.GetId(), thread)...)
	}
	return links
}

// Subagents returns the ids of the threads that the links among some spans lead to.
func Subagents(spans []*chroniclev1.Span) (ids []string) {
	for _, span := range spans {
		if span.Operation == isLink {
			ids = append(ids, strings.TrimPrefix(span.TraceId, linkPrefix))
		}
	}
	return ids
}

// Threads returns the ids of the threads that some spans are of or link to, and that may be subagents'.
func Threads(spans []*chroniclev1.Span) []string {
	ids := Subagents(spans)
	for _, span := range spans {
		if span.Agent == agent.Codex {
			ids = append(ids, span.SessionId)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// LinkTraces returns the ids of the traces that would have the links to some threads.
func LinkTraces(threads []string) []string {
	traces := make([]string, len(threads))
	for i, id := range threads {
		traces[i] = linkPrefix + id
	}
	return traces
}

// Redirect moves each span of a subagent's thread to the session that started it, going by the links among others.
// It returns the spans that it moved.
func Redirect(spans, others []*chroniclev1.Span) (moved []*chroniclev1.Span) {
	const deepest = 16 // links that go in a circle lead nowhere
	parents := map[string]string{}
	for _, span := range others {
		if span.Operation == isLink {
			parents[strings.TrimPrefix(span.TraceId, linkPrefix)] = span.SessionId
		}
	}
	for _, span := range spans {
		root := span.SessionId
		for range deepest {
			root = cmp.Or(parents[root], root)
		}
		if root != span.SessionId && parents[root] == "" {
			span.SessionId, span.Delegated, moved = root, true, append(moved, span)
		}
	}
	return moved
}
