package semantic

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

type slowStore struct{ store.Store }

func (slowStore) Put(context.Context, []*store.Write, store.PutOptions) ([]*chroniclev1.UploadResult, error) {
	time.Sleep(100 * time.Millisecond)
	return nil, nil
}

func TestBackgroundWorkGivesWayButNeverForEver(t *testing.T) {
	for name, test := range map[string]struct {
		writeFor, want time.Duration
		more           bool
	}{
		"a few writes":        {time.Second, time.Second + lull, false},
		"writes without end":  {time.Minute, longestWait, false},
		"a sync that is over": {5 * time.Second, 5*time.Second + betweenBatches, true},
		"a very long sync":    {time.Minute, longestWaitInSync, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, start, waited := watch(slowStore{}), time.Now(), make(chan time.Duration, 1)
			write := func() { _, _ = s.Put(t.Context(), nil, store.PutOptions{More: test.more}) }
			write()
			go func() {
				s.awaitLull(t.Context())
				waited <- time.Since(start)
			}()
			for time.Since(start) < test.writeFor {
				write()
			}
			assert.InDelta(t, test.want, <-waited, float64(lull), name)
		})
	}
}
