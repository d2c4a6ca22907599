package search

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"
)

// choreInterval is the mean time between two runs of a chore.
const choreInterval = 30 * time.Second

// Maintain does the service's background work until ctx ends. Every replica may run it: each
// chore is safe to do twice at once, and to stop at any point.
func (s *Service) Maintain(ctx context.Context, log *slog.Logger) {
	var running sync.WaitGroup
	for name, chore := range s.chores {
		running.Go(func() {
			for ctx.Err() == nil {
				if err := chore(ctx); err != nil && ctx.Err() == nil {
					log.WarnContext(ctx, "background work failed and will be tried again", "chore", name, "error", err.Error())
				}
				select {
				case <-ctx.Done():
				case <-time.After(choreInterval/2 + rand.N(choreInterval)): // replicas that start together drift apart
				}
			}
		})
	}
	running.Wait()
	<-ctx.Done()
}
