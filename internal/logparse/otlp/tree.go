package otlp

import (
	"cmp"
	"slices"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// A node is a span in its place among the others. Any of those may be missing, so where parents give no
// answer the clock does.
type node struct {
	*chroniclev1.Span
	start, end time.Time
	parent     *node
	// run is the nearest agent run above it.
	run        *node
	bySubagent bool
	// aside is true of what is outside any run, such as the call that writes a title.
	aside bool
	group *group
}

// A group is the spans of one turn, in order. Its root is nil until that has come.
type group struct {
	root    *node
	members []*node
}

// A tree is a session's spans in order of their start, each before its children.
type tree []*node

func compare(a, b *chroniclev1.Span) int {
	return cmp.Or(
		a.Part.Time.AsTime().Compare(b.Part.Time.AsTime()), cmp.Compare(a.Operation, b.Operation),
		b.Part.EndTime.AsTime().Compare(a.Part.EndTime.AsTime()), cmp.Compare(a.TraceId, b.TraceId), cmp.Compare(a.SpanId, b.SpanId))
}

func newTree(spans []*chroniclev1.Span) tree {
	type key struct{ trace, span string }
	var t tree
	byID := make(map[key]*node, len(spans))
	for _, span := range slices.SortedFunc(slices.Values(spans), compare) {
		if k := (key{span.TraceId, span.SpanId}); byID[k] == nil && span.Operation != chroniclev1.SpanOperation_SPAN_OPERATION_EXCLUDED {
			byID[k] = &node{Span: span, start: span.Part.Time.AsTime(), end: span.Part.EndTime.AsTime()}
			t = append(t, byID[k])
		}
	}
	for _, n := range t {
		n.parent = byID[key{n.TraceId, n.ParentSpanId}]
	}
	// A child's clock may be ahead of its parent's. Cutting each link that leads back makes a cycle harmless.
	ordered, placed := make(tree, 0, len(t)), make(map[*node]bool, len(t))
	for _, n := range t {
		from := len(ordered)
		for ; n != nil && !placed[n]; n = n.parent {
			placed[n], ordered = true, append(ordered, n)
		}
		if chain := ordered[from:]; n != nil && slices.Contains(chain, n) {
			chain[len(chain)-1].parent = nil
		}
		slices.Reverse(ordered[from:])
	}
	return ordered
}

// groups divides the spans into turns.
func (t tree) groups() []*group {
	var groups []*group
	var early []*node
	// latest is each trace's last turn, and open its last main run, which may be a continuation.
	latest, open := map[string]*group{}, map[string]*node{}
	for _, n := range t {
		during := open[n.TraceId]
		if n.parent == nil && n.ParentSpanId != "" && during != nil && n.start.Before(during.end) {
			n.parent = during
		}
		switch g := latest[n.TraceId]; {
		case n.parent != nil:
			n.follow(n.parent)
		case n.Delegated, n.Automatic && len(groups) > 0, n.Operation == callsModel && n.ParentSpanId == "":
			n.bySubagent, n.aside = n.Delegated, n.Operation == callsModel && n.ParentSpanId == ""
			if len(groups) > 0 {
				n.group = groups[len(groups)-1]
			}
		case g != nil && g.root == nil && (n.Operation != runsAgent || n.ParentSpanId != "" && n.Part.Prompt == ""):
			n.group, n.bySubagent = g, n.Operation == runsAgent
		default:
			n.group = &group{}
			if groups, latest[n.TraceId] = append(groups, n.group), n.group; n.Operation == runsAgent {
				n.group.root = n
			}
		}
		if n.Operation == runsAgent && !n.bySubagent {
			open[n.TraceId] = n
		}
		if n.group == nil {
			early = append(early, n)
		} else {
			n.group.members = append(n.group.members, n)
		}
	}
	if len(groups) > 0 {
		groups[0].members = append(groups[0].members, early...)
	}
	return groups
}

func (n *node) follow(parent *node) {
	n.group, n.aside, n.run = parent.group, parent.aside, parent.run
	if parent.Operation == runsAgent {
		n.run = parent
	}
	n.bySubagent = parent.bySubagent || n.Delegated || n.Operation == runsAgent
}
