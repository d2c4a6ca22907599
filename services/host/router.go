package host

import (
	"context"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A router is one connection to all the services. It sends each call to the role that serves it.
type router map[Role]*grpc.ClientConn

func roleOf(method string) Role {
	switch {
	case strings.HasPrefix(method, "/chronicle.v1.IngestService/"), strings.HasPrefix(method, "/opentelemetry."):
		return Ingest
	case strings.HasPrefix(method, "/chronicle.v1.InsightsService/"), strings.HasPrefix(method, "/chronicle.v1.AskService/"):
		return Insights
	}
	return Search
}

func (r router) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	conn := r[roleOf(method)]
	if conn == nil {
		return status.Errorf(codes.Unimplemented, "this process has no way to the %s service", roleOf(method))
	}
	return conn.Invoke(ctx, method, request, reply, options...)
}

func (router) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, status.Error(codes.Unimplemented, "no RPC streams")
}
