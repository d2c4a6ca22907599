package elastic

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

func TestOnlyAHungEngineEndsARequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		recovery := time.Now()
		w := &watchdog{slow: slowRequest, patience: probePatience, probe: func(ctx context.Context) { _ = pause(ctx, time.Until(recovery)) }}
		run := func(takes time.Duration) (time.Duration, error) {
			start := time.Now()
			err := w.watch(t.Context(), false, func(ctx context.Context) error { return pause(ctx, takes) })
			return time.Since(start), err
		}
		_, err := run(90 * time.Second)
		require.NoError(t, err, "slow, on an engine that answers")
		synctest.Wait() // for the probe that was due just as the request ended

		recovery = time.Now().Add(time.Minute)
		took, err := run(time.Hour)
		require.ErrorIs(t, err, store.ErrSilent)
		assert.Equal(t, 5*time.Second, took)
		took, err = run(time.Hour)
		require.ErrorIs(t, err, store.ErrUnavailable)
		assert.Less(t, took, time.Second, "a retry does not wait again")

		time.Sleep(time.Minute)
		_, err = run(time.Millisecond)
		require.NoError(t, err)
	})
}
