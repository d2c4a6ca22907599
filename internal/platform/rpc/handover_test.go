package rpc

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
)

// scribbler changes the request that it is given.
type scribbler struct {
	chroniclev1.UnimplementedSearchServiceServer
}

func (scribbler) Search(_ context.Context, request *chroniclev1.SearchRequest) (*chroniclev1.SearchResponse, error) {
	request.Query += "!"
	return &chroniclev1.SearchResponse{NextPageToken: request.GetQuery()}, nil
}

func TestOnlyWhatIsGivenAwayIsHandedOver(t *testing.T) {
	var handover Handover
	listener, conn, err := InMemory(handover.DialOption())
	require.NoError(t, err)
	defer conn.Close()
	server := NewServer(ServerOptions{Guard: auth.Guard{Verifier: auth.Local{}}, Log: slog.New(slog.DiscardHandler)}, handover.ServerOption())
	chroniclev1.RegisterSearchServiceServer(server, scribbler{})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	client, request := chroniclev1.NewSearchServiceClient(conn), &chroniclev1.SearchRequest{Query: "hello"}

	reply, err := client.Search(t.Context(), request)
	require.NoError(t, err)
	require.Equal(t, []string{"hello", "hello!"}, []string{request.GetQuery(), reply.GetNextPageToken()})

	reply, err = client.Search(t.Context(), request, GiveAway{})
	require.NoError(t, err)
	require.Equal(t, []string{"hello!", "hello!"}, []string{request.GetQuery(), reply.GetNextPageToken()})

	_, err = client.Search(t.Context(), &chroniclev1.SearchRequest{Query: "hello", Limit: -1}, GiveAway{})
	require.Equal(t, codes.InvalidArgument, status.Code(err), "it is validated like any other")
}
