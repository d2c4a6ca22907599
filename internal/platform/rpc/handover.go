package rpc

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// GiveAway is the call option of a caller who lets the server change its request. It makes a
// difference only on a connection that has a Handover.
type GiveAway struct{ grpc.EmptyCallOption }

// A Handover passes requests that are given away to a server in the same process as they are, which
// saves a fifth of an import. The call carries only a ticket, and meets every interceptor as usual.
type Handover struct {
	requests sync.Map
}

const ticketHeader = "chronicle-handover"

// DialOption is the caller's end.
func (h *Handover) DialOption() grpc.DialOption { return grpc.WithChainUnaryInterceptor(h.give) }

// ServerOption is the server's end. It runs before any chained interceptor.
func (h *Handover) ServerOption() grpc.ServerOption { return grpc.UnaryInterceptor(h.take) }

func (h *Handover) give(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	if !slices.ContainsFunc(options, func(o grpc.CallOption) bool { _, is := o.(GiveAway); return is }) {
		return invoke(ctx, method, request, reply, conn, options...)
	}
	ticket := rand.Text()
	h.requests.Store(ticket, request)
	defer h.requests.Delete(ticket)
	return invoke(metadata.AppendToOutgoingContext(ctx, ticketHeader, ticket), method, &emptypb.Empty{}, reply, conn, options...)
}

func (h *Handover) take(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	if tickets := metadata.ValueFromIncomingContext(ctx, ticketHeader); len(tickets) > 0 {
		var waiting bool
		if request, waiting = h.requests.LoadAndDelete(tickets[0]); !waiting {
			return nil, status.Error(codes.Canceled, "the caller has gone")
		}
	}
	return handler(ctx, request)
}
