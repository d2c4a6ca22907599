package search

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAChoreThatIsCalledForRunsSoonUnlessItFails(t *testing.T) {
	for wantRuns, outcome := range map[int]error{2: nil, 1: errors.New("no model")} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), choreInterval/4)
			defer cancel()
			called, runs := make(chan struct{}, 1), 0
			time.AfterFunc(time.Second, func() { called <- struct{}{} })
			repeat(ctx, slog.New(slog.DiscardHandler), func(context.Context) error {
				runs++
				return outcome
			}, called)
			assert.Equal(t, wantRuns, runs)
		})
	}
}
