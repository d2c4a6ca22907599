package storetest

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

func (f *Fixture) span(session, trace, id string, minutes int) *chroniclev1.Span {
	return &chroniclev1.Span{Owner: f.Owner, SessionId: session, TraceId: trace, SpanId: id, Part: Turn(minutes, "as sent")}
}

func (f *Fixture) putSpans(spans ...*chroniclev1.Span) {
	f.Helper()
	require.NoError(f, f.Store.PutSpans(f.Context(), spans))
}

// spans returns the owner's spans that a query selects, as "trace/id prompt".
func (f *Fixture) spans(q store.SpanQuery) (names []string) {
	f.Helper()
	q.Owner = f.Owner
	spans, err := f.Store.FindSpans(f.Context(), q, 100)
	require.NoError(f, err)
	count, err := f.Store.CountSpans(f.Context(), q)
	require.NoError(f, err)
	require.Len(f, spans, count)
	for _, span := range spans {
		names = append(names, span.GetTraceId()+"/"+span.GetSpanId()+strings.TrimPrefix(" "+span.GetPart().GetPrompt(), " as sent"))
	}
	slices.Sort(names)
	return names
}

var spanTests = map[string]func(*Fixture){
	"a span is kept once, under its owner, trace and id": func(f *Fixture) {
		other := New(f.T, f.Store)
		other.putSpans(other.span("a", "t1", "1", 0), other.span("a", "t1", "9", 0))
		f.putSpans(f.span("", "t1", "1", 0), f.span("a", "t2", "1", 10), f.span("", "t3", "1", 20))
		f.putSpans(f.span("a", "t1", "1", 0))
		f.putSpans(f.span("", "t1", "1", 0))
		assert.Equal(f, []string{"t1/1", "t2/1"}, f.spans(store.SpanQuery{Sessions: []string{"a"}}))
		assert.Equal(f, []string{"t3/1"}, f.spans(store.SpanQuery{Sessions: []string{""}, Traces: []string{"t1", "t3"}}))
		assert.Equal(f, []string{"t1/1"}, f.spans(store.SpanQuery{EndedBefore: minute(5)}))
		assert.Empty(f, f.spans(store.SpanQuery{Traces: []string{}}))
		assert.Empty(f, f.spans(store.SpanQuery{NotFilteredBy: "v1"}))
		assert.Len(f, f.spans(store.SpanQuery{NotFilteredBy: "v2"}), 3)

		some, err := f.Store.FindSpans(f.Context(), store.SpanQuery{Owner: f.Owner}, 2)
		require.NoError(f, err)
		assert.Len(f, some, 2)
		require.NoError(f, f.Store.DropSpans(f.Context(), store.SpanQuery{Owner: f.Owner, Sessions: []string{"a"}}))
		assert.Equal(f, []string{"t3/1"}, f.spans(store.SpanQuery{}))
		assert.Len(f, other.spans(store.SpanQuery{}), 2)
	},
	"a rewrite brings no span back": func(f *Fixture) {
		f.putSpans(f.span("a", "t", "kept", 0), f.span("b", "t", "moved", 0))
		rewritten := []*chroniclev1.Span{f.span("a", "t", "kept", 0), f.span("a", "t", "moved", 0), f.span("a", "t", "gone", 0)}
		for _, span := range rewritten {
			span.Part.Prompt = "masked"
		}
		require.NoError(f, f.Store.RewriteSpans(f.Context(), rewritten, true))
		assert.Equal(f, []string{"t/kept masked", "t/moved"}, f.spans(store.SpanQuery{}))
	},
	"spans go with their session and with their owner": func(f *Fixture) {
		f.Put(Log("expired", Turn(-1000, "x")))
		f.putSpans(f.span("deleted", "t", "1", 0), f.span("withdrawn", "t", "2", 0), f.span("expired", "t", "3", -1000), f.span("", "t", "4", 0))
		f.Delete("deleted")
		_, err := f.Store.Remove(f.Context(), f.Owner, []string{"withdrawn"}, false)
		require.NoError(f, err)
		_, err = f.Store.Expire(f.Context(), minute(-900), 1000)
		require.NoError(f, err)
		assert.Equal(f, []string{"t/4"}, f.spans(store.SpanQuery{}))
		_, err = f.Store.Erase(f.Context(), f.Owner)
		require.NoError(f, err)
		assert.Empty(f, f.spans(store.SpanQuery{}))
	},
}
