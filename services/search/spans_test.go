package search

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

// modelSpan is a call of 100 input tokens under the root of trace t.
func modelSpan(session string, n int) *chroniclev1.Span {
	part := storetest.Turn(0, "")
	part.ModelCalls = []*chroniclev1.ModelCall{{Model: "m", Usage: &chroniclev1.Usage{InputTokens: new(int64(100))}}}
	return &chroniclev1.Span{
		SessionId: session, TraceId: "t", SpanId: fmt.Sprint(n), ParentSpanId: "root", Agent: "copilot-cli",
		Operation: chroniclev1.SpanOperation_SPAN_OPERATION_MODEL, Part: part,
	}
}

func (o *organisation) putSpans(as client, spans ...*chroniclev1.Span) error {
	_, err := chroniclev1.NewSpanStoreServiceClient(o.conn).PutSpans(as.ctx, &chroniclev1.PutSpansRequest{Spans: spans})
	return err
}

func (c client) inputOf(id string) int64 {
	got, _ := c.GetSession(c.ctx, &chroniclev1.GetSessionRequest{Id: id})
	return got.GetSession().GetUsage().GetInputTokens()
}

func (o *organisation) spansKept() int {
	return must(o.store.CountSpans(o.Context(), store.SpanQuery{}))
}

func TestSpansFromRacingReplicasCountOnce(t *testing.T) {
	onBothStores(t, func(t *testing.T, o *organisation) {
		alice, replicas := o.as("alice", member), []*organisation{o, o.replica()}
		var racing errgroup.Group
		for i := range 8 {
			// Each span is sent twice, and half of them do not name their session.
			racing.Go(func() error { return replicas[i/4].putSpans(alice, modelSpan([]string{"a", ""}[i%2], i%4)) })
		}
		require.NoError(t, racing.Wait())
		assert.EqualValues(t, 400, alice.inputOf("a"))
		assert.Zero(t, o.as("bob", member).inputOf("a"))

		must(alice.RemoveSessions(alice.ctx, &chroniclev1.RemoveSessionsRequest{Ids: []string{"a"}, Tombstone: true}))
		require.NoError(t, o.putSpans(alice, modelSpan("a", 0)))
		assert.Zero(t, alice.inputOf("a"))
		assert.Zero(t, o.spansKept(), "a retry brings nothing of a deleted session back")
	})
}

func TestAnExcludedSessionIsTakenBackAndKeptOut(t *testing.T) {
	onBothStores(t, func(t *testing.T, o *organisation) {
		alice, mark := o.as("alice", member), modelSpan("a", 9)
		mark.Operation = chroniclev1.SpanOperation_SPAN_OPERATION_EXCLUDED
		for i, span := range []*chroniclev1.Span{modelSpan("a", 0), mark, modelSpan("a", 1)} {
			require.NoError(t, o.putSpans(alice, span))
			assert.Equal(t, i == 0, alice.inputOf("a") > 0)
			assert.Equal(t, 1, o.spansKept())
		}
	})
}

func TestOldSpansAreDroppedAndThenRefused(t *testing.T) {
	o := onSQLite(t)
	o.settings.RetentionDays = 3
	o = o.replica()
	alice, stray := o.as("alice", member), modelSpan("", 1)
	stray.TraceId = "other"
	require.NoError(t, o.putSpans(alice, modelSpan("a", 0), stray))
	for _, kept := range []int{1, 1, 0} {
		o.wait(day * 3 / 4)
		require.NoError(t, o.spans.DropOld(t.Context()))
		assert.Equal(t, kept, o.spansKept())
	}
	require.NoError(t, o.putSpans(alice, modelSpan("b", 2)))
	assert.Zero(t, o.spansKept())
}
