package faults

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
)

func session(id string, turns ...*chroniclev1.Turn) *chroniclev1.Upload {
	for i, turn := range turns {
		turn.Time = timestamppb.New(time.Unix(int64(1_780_000_000+i), 0))
	}
	return &chroniclev1.Upload{Turns: turns, Copy: &chroniclev1.Copy{
		Source: "test", Machine: "test", Fidelity: chroniclev1.Fidelity_FIDELITY_LOG, Session: &chroniclev1.Session{Id: id, Agent: "vscode"},
	}}
}

// put fails unless every upload is taken.
func put(ctx context.Context, conn grpc.ClientConnInterface, uploads ...*chroniclev1.Upload) error {
	reply, err := chroniclev1.NewIngestServiceClient(conn).UploadSessions(ctx, &chroniclev1.UploadSessionsRequest{Uploads: uploads})
	for _, result := range reply.GetResults() {
		if result.GetOutcome() == chroniclev1.UploadOutcome_UPLOAD_OUTCOME_REJECTED {
			return fmt.Errorf("rejected: %s", result.GetReason())
		}
	}
	return err
}

func search(ctx context.Context, conn grpc.ClientConnInterface, request *chroniclev1.SearchRequest) error {
	_, err := chroniclev1.NewSearchServiceClient(conn).Search(ctx, request)
	return err
}

func each[T any](n int, item func(i int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// Every call has a deadline, and the long form also holds each service to the chart's memory limit.
func TestInputAtAndPastEachLimit(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Env: []string{"GOMEMLIMIT=200MiB"}})
	conn := c.REST(c.Token("alice"))
	for _, l := range []struct {
		name  string
		limit int
		// said is part of the refusal.
		said string
		send func(ctx context.Context, n int) error
	}{
		{"uploads", limits.BatchUploads, "500", func(ctx context.Context, n int) error {
			return put(ctx, conn, each(n, func(i int) *chroniclev1.Upload { return session(fmt.Sprint("s", i), &chroniclev1.Turn{Prompt: "word"}) })...)
		}},
		{"bytes", limits.MessageBytes, "16 MiB", func(ctx context.Context, n int) error {
			upload := session("large", &chroniclev1.Turn{Prompt: strings.Repeat("a ", n/2)})
			over := proto.Size(&chroniclev1.UploadSessionsRequest{Uploads: []*chroniclev1.Upload{upload}}) - n
			upload.Turns[0].Prompt = upload.Turns[0].Prompt[over:]
			return put(ctx, conn, upload)
		}},
		{"parts", limits.MessageParts, "300000", func(ctx context.Context, n int) error {
			const others = 5 // the upload, its copy, session and turn, and that turn's time
			return put(ctx, conn, session("parts", &chroniclev1.Turn{ToolCalls: slices.Repeat([]*chroniclev1.ToolCall{{}}, n-others)}))
		}},
		{"turns", limits.SessionTurns, "100000", func(ctx context.Context, n int) error {
			upload := session("long")
			upload.Copy.TurnHashes = each(n, func(i int) uint64 { return uint64(i + 1) })
			return put(ctx, conn, upload)
		}},
		{"copies", limits.SessionCopies, "64", func(ctx context.Context, n int) error {
			return put(ctx, conn, each(n, func(i int) *chroniclev1.Upload {
				upload := session("copied", &chroniclev1.Turn{Prompt: "word"})
				upload.Copy.Source = fmt.Sprint("s", i) // copies of one source would be combined
				return upload
			})...)
		}},
		{"characters of a query", 2000, "2000", func(ctx context.Context, n int) error {
			return search(ctx, conn, &chroniclev1.SearchRequest{Query: `"` + strings.Repeat("語", n-2) + `"`})
		}},
		{"words of a query", 63, "63", func(ctx context.Context, n int) error {
			return search(ctx, conn, &chroniclev1.SearchRequest{Query: "word " + strings.Join(each(n-1, func(i int) string { return fmt.Sprint("w", i) }), " ")})
		}},
		{"hits", 100, "100", func(ctx context.Context, n int) error {
			return search(ctx, conn, &chroniclev1.SearchRequest{Query: "word", Limit: int32(n)})
		}},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		require.NoError(t, l.send(ctx, l.limit), l.name)
		assert.ErrorContains(t, l.send(ctx, l.limit+1), l.said, l.name)
		cancel()
	}
	checkPeaks(t, c)
}

func checkPeaks(t *testing.T, c *cluster.Cluster) {
	for role, replicas := range c.Services {
		t.Logf("%s peaked at %.0f MiB", role, replicas[0].Memory("VmHWM"))
		if *long {
			assert.Less(t, replicas[0].Memory("VmHWM"), 256.0, role)
		}
	}
}
