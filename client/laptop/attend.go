package laptop

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

const (
	// suspectAfter is how long someone waits for the server before it is asked for a sign of life, and
	// signWithin how long it then has to give one.
	suspectAfter = 1500 * time.Millisecond
	signWithin   = 2500 * time.Millisecond
)

// attended runs work that someone is waiting for. The work may take as long as it needs while the server
// answers other requests. Once it answers nothing, the work is cancelled, and the error is UNAVAILABLE.
func (l *Laptop) attended(ctx context.Context, work func(context.Context) error) error {
	silence := status.Errorf(codes.Unavailable, "%s does not answer", l.Settings.Server)
	ctx, cancel := context.WithCancelCause(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(suspectAfter):
			}
			if l.isSilent(ctx) {
				cancel(silence)
			}
		}
	}()
	err := work(ctx)
	cancel(nil)
	if <-watched; err != nil && errors.Is(context.Cause(ctx), silence) {
		return silence
	}
	return err
}

// isSilent asks for the end of the inventory, which costs nothing and goes through to the store. Even a refusal is an answer.
func (l *Laptop) isSilent(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, signWithin)
	defer cancel()
	_, err := chroniclev1.NewSearchServiceClient(l.Remote).ListCopies(ctx, &chroniclev1.ListCopiesRequest{PageToken: "~"})
	return status.Code(err) == codes.DeadlineExceeded
}

// Attended returns the connection to the server for calls that someone is waiting for. They fail within
// seconds if the server has gone silent.
func (l *Laptop) Attended() grpc.ClientConnInterface { return attendedConn{l.Remote, l} }

type attendedConn struct {
	grpc.ClientConnInterface
	laptop *Laptop
}

func (c attendedConn) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	return c.laptop.attended(ctx, func(ctx context.Context) error {
		return c.ClientConnInterface.Invoke(ctx, method, request, reply, options...)
	})
}
