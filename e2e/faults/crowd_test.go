package faults

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/grpc"
	grpcgzip "google.golang.org/grpc/encoding/gzip"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/inflight"
)

// Each request is served or told when to retry. The long form has more of them, and also holds
// each service to the chart's memory limit.
func TestManyLargeRequestsAtOnce(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Env: []string{"GOMEMLIMIT=192MiB"}})
	token, crowd := c.Token("alice"), 2
	if *long {
		crowd = 50
	}
	post := func(path, body string) func() {
		var zipped bytes.Buffer
		zipper := gzip.NewWriter(&zipped)
		_, _ = zipper.Write([]byte(body)) // a buffer takes everything
		_ = zipper.Close()
		return func() {
			reply := cluster.Do(http.MethodPost, c.URL+path, token, zipped.Bytes(), "Content-Encoding", "gzip")
			assert.True(t, reply.Status == http.StatusOK || reply.Status == http.StatusTooManyRequests && reply.Header.Get("Retry-After") != "", "%s: %s", path, reply.Body)
		}
	}
	ingest := chroniclev1.NewIngestServiceClient(c.GRPC("ingest", token))
	large := &chroniclev1.UploadSessionsRequest{Uploads: []*chroniclev1.Upload{session("large", &chroniclev1.Turn{Prompt: strings.Repeat("a ", 8_000_000)})}}
	span := `{"name":"chat","attributes":[{"key":"gen_ai.input.messages","value":{"stringValue":"` + strings.Repeat("a ", 500_000) + `"}}]}`
	for _, send := range []func(){
		post("/v1/uploads", `{"uploads":[]`+strings.Repeat(" ", 16_000_000)+`}`),
		post("/v1/uploads", `{"uploads":[{"turns":[{"toolCalls":[{}`+strings.Repeat(",{}", 290_000)+`]}]}]}`),
		post("/v1/traces", `{"resourceSpans":[{"scopeSpans":[{"spans":[`+strings.Repeat(span+",", 62)+span+`]}]}]}`),
		func() {
			_, err := ingest.UploadSessions(t.Context(), large, grpc.UseCompressor(grpcgzip.Name))
			assert.True(t, err == nil || inflight.RetryAfter(err) > 0, err)
		},
	} {
		var sending sync.WaitGroup
		for range crowd {
			sending.Go(send)
		}
		sending.Wait()
	}
	checkPeaks(t, c)
}
