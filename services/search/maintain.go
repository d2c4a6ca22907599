package search

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"
)

const (
	// choreInterval is the mean time between two runs of a chore, and shortestInterval the least if it is called for sooner.
	choreInterval, shortestInterval = 30 * time.Second, time.Second
	// embedTurns is the chore that a write calls for, so that colleagues soon find a new session by its meaning.
	embedTurns = "embed turns"
)

// Maintain does the service's background work until ctx ends. Every replica may run it: each
// chore is safe to do twice at once, and to stop at any point.
func (s *Service) Maintain(ctx context.Context, log *slog.Logger) {
	calls := map[string]<-chan struct{}{embedTurns: s.index.Written()}
	var running sync.WaitGroup
	for name, chore := range s.chores {
		running.Go(func() { repeat(ctx, log.With("chore", name), chore, calls[name]) })
	}
	running.Wait()
	<-ctx.Done()
}

// repeat does a chore at intervals, and also when it is called for, unless it has just failed.
func repeat(ctx context.Context, log *slog.Logger, chore func(context.Context) error, called <-chan struct{}) {
	for ctx.Err() == nil {
		sooner := called
		if err := chore(ctx); err != nil && ctx.Err() == nil {
			log.WarnContext(ctx, "background work failed and will be tried again", "error", err.Error())
			sooner = nil
		}
		pause(ctx, choreInterval/2+rand.N(choreInterval)-shortestInterval, sooner) // replicas that start together drift apart
		pause(ctx, shortestInterval, nil)
	}
}

func pause(ctx context.Context, longest time.Duration, until <-chan struct{}) {
	select {
	case <-ctx.Done():
	case <-until:
	case <-time.After(longest):
	}
}
