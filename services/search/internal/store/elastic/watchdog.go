package elastic

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A watchdog ends the requests to an engine that has hung. A fixed time-out could not tell that
// from a merge or a large aggregation, which may take minutes. So when a request is slow, the
// watchdog asks the engine a trivial question, and ends the request only if that gets no answer.
type watchdog struct {
	// probe asks the question. Any answer will do, even a refusal.
	probe func(context.Context)
	// slow is how long a request runs before each probe, and patience how long a probe may take.
	slow, patience time.Duration

	probes singleflight.Group
	// answers counts the engine's answers, and silent is true from a probe during which it gave none until its next one.
	answers atomic.Int64
	silent  atomic.Bool
}

// watch runs a request. A search is ended as soon as a probe, which is also a search, goes
// unanswered. Other requests go on for as long as the engine answers anything.
func (w *watchdog) watch(ctx context.Context, isSearch bool, request func(context.Context) error) error {
	if w.silent.Load() {
		// Callers retry, and each attempt would otherwise wait anew.
		select {
		case <-w.startProbe():
		case <-time.After(w.slow / 5):
		}
		if w.silent.Load() {
			return store.ErrSilent
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(w.slow, func() {
		for ctx.Err() == nil {
			if unanswered := (<-w.startProbe()).Err != nil; unanswered && (isSearch || w.silent.Load()) {
				cancel(store.ErrSilent)
			}
			_ = pause(ctx, w.slow) // the loop tests the context
		}
	})
	defer timer.Stop()
	err := request(ctx)
	if ctx.Err() == nil {
		w.heard()
	} else if err != nil {
		return context.Cause(ctx)
	}
	return err
}

func (w *watchdog) heard() {
	w.answers.Add(1)
	w.silent.Store(false)
}

// startProbe joins the probe that is under way, or starts one. Its result is an error if it got no answer.
func (w *watchdog) startProbe() <-chan singleflight.Result {
	return w.probes.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), w.patience)
		defer cancel()
		before := w.answers.Load()
		if w.probe(ctx); ctx.Err() == nil {
			w.heard()
		} else {
			w.silent.Store(w.answers.Load() == before)
		}
		return nil, ctx.Err()
	})
}
