package rpc

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
)

// moody does what the query says.
type moody struct {
	chroniclev1.UnimplementedSearchServiceServer
}

func (moody) Search(ctx context.Context, request *chroniclev1.SearchRequest) (*chroniclev1.SearchResponse, error) {
	switch request.GetQuery() {
	case "panic":
		panic("inner detail")
	case "fail":
		return nil, errors.New("inner detail")
	case "hang":
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return &chroniclev1.SearchResponse{Total: int32(len(request.ProtoReflect().GetUnknown()))}, nil
}

func TestCallersGetSafeErrorsAndTheLogGetsCauses(t *testing.T) {
	var log bytes.Buffer
	listener, conn, err := InMemory()
	require.NoError(t, err)
	defer conn.Close()
	server := NewServer(ServerOptions{Guard: auth.Guard{Verifier: auth.Local{}}, Log: slog.New(slog.NewTextHandler(&log, nil)), Timeout: 200 * time.Millisecond})
	chroniclev1.RegisterSearchServiceServer(server, moody{})
	go func() { _ = server.Serve(listener) }()
	client := chroniclev1.NewSearchServiceClient(conn)

	for query, want := range map[string]codes.Code{"panic": codes.Internal, "fail": codes.Internal, "hang": codes.DeadlineExceeded, "": codes.InvalidArgument} {
		_, err := client.Search(t.Context(), &chroniclev1.SearchRequest{Query: query})
		assert.Equal(t, want, status.Code(err), query)
		assert.NotContains(t, err.Error(), "inner detail")
	}

	smuggler := &chroniclev1.SearchRequest{Query: "x"}
	smuggler.ProtoReflect().SetUnknown(protowire.AppendString(protowire.AppendTag(nil, 999, protowire.BytesType), "unfiltered"))
	reply, err := client.Search(t.Context(), smuggler)
	require.NoError(t, err)
	assert.Zero(t, reply.GetTotal(), "unknown fields never reach a service")

	server.GracefulStop()
	assert.Equal(t, 2, bytes.Count(log.Bytes(), []byte("inner detail")))
}
