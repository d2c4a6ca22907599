package insights

import (
	"context"
	"fmt"

	"google.golang.org/grpc/status"
)

const (
	// A report is large if it has more than smallTurns, or once it holds more than smallBytes.
	smallTurns, smallBytes = 2_500, 8 << 20
	smallAtOnce            = 4
	// mostTurns bounds the time that a report takes.
	mostTurns = 100_000
)

// A room bounds the memory of the reports being built: a few small ones and one large one. Others
// wait. Large ones queue apart, so that they do not hold up a standup.
type room struct {
	small, large chan struct{}
	// mostBytes is what a large report may hold, or zero for no limit.
	mostTurns, mostBytes int
}

func newRoom(mostBytes int) *room {
	return &room{small: make(chan struct{}, smallAtOnce), large: make(chan struct{}, 1), mostTurns: mostTurns, mostBytes: mostBytes}
}

// A seat is one report's place in a room. One that has not entered takes a place only once it is large.
type seat struct {
	room *room
	lane chan struct{}
}

const shorten = "choose a shorter one, or one repository"

// enter waits for a seat for a report of so many turns. The caller must leave it.
func (r *room) enter(ctx context.Context, turns int) (*seat, error) {
	if turns > r.mostTurns {
		return nil, invalid(fmt.Errorf("the period has %d turns, and a report covers %d at most; %s", turns, r.mostTurns, shorten))
	}
	s := &seat{room: r}
	if turns > smallTurns {
		return s, s.move(ctx, r.large)
	}
	return s, s.move(ctx, r.small)
}

// hold waits until the report may hold so many bytes in all.
func (s *seat) hold(ctx context.Context, bytes int) error {
	if most := s.room.mostBytes; most > 0 && bytes > most {
		return invalid(fmt.Errorf("the period's turns need more than the %d MiB that a report may hold; %s", most>>20, shorten))
	}
	if bytes > smallBytes && s.lane != s.room.large {
		return s.move(ctx, s.room.large)
	}
	return nil
}

func (s *seat) move(ctx context.Context, lane chan struct{}) error {
	select {
	case lane <- struct{}{}:
		s.leave()
		s.lane = lane
		return nil
	case <-ctx.Done():
		return status.FromContextError(ctx.Err()).Err()
	}
}

func (s *seat) leave() {
	if s.lane != nil {
		<-s.lane
	}
}
