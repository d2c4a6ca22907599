// Package inflight bounds the memory that a service's requests take between them. A request that
// does not fit waits its turn, and one that cannot even wait is told when to try again.
package inflight

import (
	"context"
	"math"
	"runtime/debug"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
)

const (
	// assumedMemory stands in for GOMEMLIMIT where that is not set.
	assumedMemory = 200 << 20
	// A request that is no larger and no heavier than these never waits, so a question is not stuck behind uploads.
	smallSize, smallWeight = 64 << 10, 256 << 10
	// patience is how long a request waits. It may do so in three services, within a laptop's minute.
	patience = 15 * time.Second
)

// ErrBusy is the refusal of a request for which there is no room.
var ErrBusy = Later(5*time.Second, "the server is busy; try again shortly")

// Later returns a refusal that says how long to wait, which the gateway passes on as Retry-After.
func Later(wait time.Duration, message string) error {
	refusal, _ := status.New(codes.ResourceExhausted, message).WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(wait)}) // it fails only for OK
	return refusal.Err()
}

// RetryAfter returns the whole seconds that an error asks its caller to wait, or zero.
func RetryAfter(err error) int {
	for _, detail := range status.Convert(err).Details() {
		if retry, ok := detail.(*errdetails.RetryInfo); ok {
			return int(math.Ceil(retry.GetRetryDelay().AsDuration().Seconds()))
		}
	}
	return 0
}

// A Budget is the memory for one service's requests.
type Budget struct {
	// waiting counts the bytes of requests as they arrived, and working the Weight of those being served.
	waiting, working pool
}

// A pool lets a request that is larger than all of it take all of it, and so be served alone.
type pool struct {
	*semaphore.Weighted
	size int64
}

func newPool(size int64) pool { return pool{semaphore.NewWeighted(size), size} }

// NewBudget returns a budget that is a share of the process's memory limit.
func NewBudget() *Budget {
	memory := debug.SetMemoryLimit(-1)
	if memory == math.MaxInt64 {
		memory = assumedMemory
	}
	return &Budget{waiting: newPool(memory / 8), working: newPool(memory / 4)}
}

// A Claim is one request's part of a budget. It must be released.
type Claim struct {
	budget                    *Budget
	arrived, waiting, working int64
}

// Claim starts a claim, of nothing so far.
func (b *Budget) Claim() *Claim { return &Claim{budget: b} }

// Arrive counts more of the request's bytes, or fails with ErrBusy. It never waits, since requests
// that each held a part could wait for each other for ever.
func (c *Claim) Arrive(bytes int) error {
	c.arrived += int64(bytes)
	if more := min(c.arrived-smallSize, c.budget.waiting.size) - c.waiting; more > 0 {
		if !c.budget.waiting.TryAcquire(more) {
			return ErrBusy
		}
		c.waiting += more
	}
	return nil
}

// Start waits until there is room to serve the request, or fails with ErrBusy.
func (c *Claim) Start(ctx context.Context, weight Weight) error {
	if weight <= smallWeight {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	working := min(int64(weight), c.budget.working.size)
	if c.budget.working.Acquire(waiting, working) != nil {
		if ctx.Err() != nil {
			return status.FromContextError(ctx.Err()).Err()
		}
		return ErrBusy
	}
	// The weight covers the bytes that waited, unless the request is too large for that.
	if c.working = working; working == int64(weight) {
		c.budget.waiting.Release(c.waiting)
		c.waiting = 0
	}
	return nil
}

// Release gives back all that the claim holds.
func (c *Claim) Release() {
	c.budget.waiting.Release(c.waiting)
	c.budget.working.Release(c.working)
	c.waiting, c.working = 0, 0
}
