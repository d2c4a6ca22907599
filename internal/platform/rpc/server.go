// Package rpc builds the gRPC servers and connections that the services talk through, the same
// way in one process as across a cluster.
package rpc

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"

	"buf.build/go/protovalidate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	_ "google.golang.org/grpc/encoding/gzip" // callers may compress
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// ServerOptions is what every server needs.
type ServerOptions struct {
	Guard auth.Guard
	Log   *slog.Logger
	// Timeout bounds a call whose caller set no earlier deadline. Zero is no bound.
	Timeout time.Duration
}

// NewServer returns a server that authenticates, validates and bounds every call.
func NewServer(o ServerOptions, extra ...grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append([]grpc.ServerOption{
		grpc.MaxRecvMsgSize(limits.MessageBytes),
		grpc.ForceServerCodecV2(newCodec()),
		grpc.ChainUnaryInterceptor(o.supervise, o.Guard.Intercept, receive, validate),
		grpc.StaticStreamWindowSize(unreadBytes), grpc.StaticConnWindowSize(limits.MessageBytes),
	}, extra...)...)
}

// supervise bounds a call and logs it. The caller gets a safe message, and the log gets the cause.
func (o ServerOptions) supervise(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (reply any, err error) {
	if o.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, o.Timeout)
		defer cancel()
	}
	start := time.Now()
	defer func() {
		if recovered := recover(); recovered != nil {
			o.Log.ErrorContext(ctx, "panic", "method", info.FullMethod, "panic", recovered, "stack", string(debug.Stack()))
			err = status.Error(codes.Internal, "internal error")
		}
		var hidden *hiddenError
		if _, isStatus := status.FromError(err); !isStatus && ctx.Err() != nil {
			err = status.FromContextError(ctx.Err()).Err()
		} else if !isStatus {
			err = Hide(err, codes.Internal, "internal error")
		}
		// A status's message can quote the request, so it is never logged.
		attributes := []any{"method", info.FullMethod, "code", status.Code(err).String(), "ms", time.Since(start).Milliseconds()}
		if errors.As(err, &hidden) {
			o.Log.ErrorContext(ctx, "call failed", append(attributes, "error", hidden.cause.Error())...)
		} else {
			o.Log.DebugContext(ctx, "call", attributes...)
		}
	}()
	return handler(ctx, request)
}

// Hide returns an error that tells the caller only code and message, and the log the cause.
func Hide(cause error, code codes.Code, message string) error {
	return &hiddenError{cause: cause, status: status.New(code, message)}
}

type hiddenError struct {
	cause  error
	status *status.Status
}

func (e *hiddenError) Error() string              { return e.status.Message() + ": " + e.cause.Error() }
func (e *hiddenError) GRPCStatus() *status.Status { return e.status }

func validate(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	if message, ok := request.(proto.Message); ok {
		if err := Validate(message); err != nil {
			return nil, status.Error(codes.InvalidArgument, err.Error())
		}
	}
	return handler(ctx, request)
}

// Validate holds a message to the rules in its proto. The error names each field at fault.
func Validate(message proto.Message) error {
	err := protovalidate.Validate(message)
	var invalid *protovalidate.ValidationError
	if !errors.As(err, &invalid) {
		return err
	}
	var faults []string
	for _, violation := range invalid.Violations[:min(5, len(invalid.Violations))] {
		faults = append(faults, protovalidate.FieldPathString(violation.Proto.GetField())+": "+violation.Proto.GetMessage())
	}
	return errors.New(strings.Join(faults, "; "))
}
