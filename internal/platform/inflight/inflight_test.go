package inflight

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const mebibyte = 1 << 20

func TestARequestWaitsItsTurnOrIsToldWhenToRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &Budget{waiting: newPool(4 * mebibyte), working: newPool(8 * mebibyte)}
		huge, next := b.Claim(), b.Claim()
		require.NoError(t, huge.Arrive(60*mebibyte), "one that is larger than the budget is served alone")
		require.NoError(t, huge.Start(t.Context(), 240*mebibyte))
		assert.Equal(t, 5, RetryAfter(b.Claim().Arrive(mebibyte)))
		require.ErrorIs(t, b.Claim().Start(t.Context(), mebibyte), ErrBusy)

		small := b.Claim()
		require.NoError(t, small.Arrive(1000))
		require.NoError(t, small.Start(t.Context(), 4000))

		time.AfterFunc(time.Second, huge.Release)
		require.NoError(t, next.Start(t.Context(), 7*mebibyte))
		require.NoError(t, b.Claim().Arrive(4*mebibyte))
	})
}

func TestManySmallMessagesWeighMoreThanText(t *testing.T) {
	weigh := func(unit string) (w Weight) {
		_, _ = w.Write(bytes.Repeat([]byte(unit), 6000/len(unit)))
		return w
	}
	assert.Greater(t, weigh("{},"), 8*weigh("words "))
	assert.Greater(t, weigh("\x2a\x00"), 8*weigh("words "))
}
