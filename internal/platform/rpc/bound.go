package rpc

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/internal/platform/inflight"
)

const (
	// A request's size is known only once it is read, so only a few of each RPC are read at a time.
	readers  = 2
	readTime = 10 * time.Second
	// unreadBytes is how much of a request gRPC takes in before it is read.
	unreadBytes = 256 << 10
)

// Bounded returns a service whose requests share a budget of memory, on a server from NewServer.
// Each service has its own, so a call never waits for the one that made it.
func Bounded(service *grpc.ServiceDesc) *grpc.ServiceDesc {
	bounded, budget := *service, inflight.NewBudget()
	bounded.Methods = nil
	for _, method := range service.Methods {
		turns := make(chan struct{}, readers)
		// The request goes through the first interceptors empty, and receive fills it in.
		unread := func(server any, ctx context.Context, read func(any) error, interceptor grpc.UnaryServerInterceptor) (any, error) {
			ctx = context.WithValue(ctx, pendingKey{}, pending{read, turns, budget})
			return method.Handler(server, ctx, func(any) error { return nil }, interceptor)
		}
		bounded.Methods = append(bounded.Methods, grpc.MethodDesc{MethodName: method.MethodName, Handler: unread})
	}
	return &bounded
}

// pending is a request that has not been read.
type pending struct {
	read   func(any) error
	turns  chan struct{}
	budget *inflight.Budget
}

type pendingKey struct{}

// receive reads the request of a Bounded service, once its caller is known and there is room for it.
func receive(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	p, isBounded := ctx.Value(pendingKey{}).(pending)
	if !isBounded {
		return handler(ctx, request)
	}
	claim := p.budget.Claim()
	defer claim.Release()
	wire, err := p.await(ctx)
	if err == nil {
		err = claim.Arrive(len(wire))
	}
	if err != nil {
		return nil, err
	}
	var weight inflight.Weight
	_, _ = weight.Write(wire) // it only counts
	if err := claim.Start(ctx, weight); err != nil {
		return nil, err
	}
	if err := Decode(wire, request.(proto.Message)); err != nil {
		return nil, status.Errorf(codes.InvalidArgument, "the request cannot be read: %v", err)
	}
	return handler(ctx, request)
}

// await takes a turn to read the request. Giving up on a slow sender ends the call, and so the read.
func (p pending) await(ctx context.Context) (encoded, error) {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var wire encoded
	done := make(chan error, 1)
	go func() { done <- p.read(&wire) }()
	select {
	case err := <-done:
		return wire, err
	case <-time.After(readTime):
		return nil, status.Errorf(codes.DeadlineExceeded, "the request took more than %v to arrive", readTime)
	}
}
