package remote

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/rpc"
)

func sesame(context.Context) (string, error) { return "sesame", nil }

func TestValuesStayValuesInARoute(t *testing.T) {
	r, err := routeOf(chroniclev1.SearchService_GetCopy_FullMethodName, &chroniclev1.GetCopyRequest{Key: &chroniclev1.CopyKey{SessionId: "a/../{b}?", Source: "x&y=z"}, Offset: 3})
	require.NoError(t, err)
	assert.Equal(t, route{method: http.MethodGet, target: "/v1/copies/a%2F..%2F%7Bb%7D%3F?key.source=x%26y%3Dz&offset=3"}, r)

	_, err = routeOf(chroniclev1.SearchService_GetSession_FullMethodName, &chroniclev1.GetSessionRequest{})
	assert.Equal(t, codes.InvalidArgument, status.Code(err))
	_, err = routeOf(chroniclev1.StoreService_PutCopies_FullMethodName, &chroniclev1.PutCopiesRequest{})
	assert.Equal(t, codes.Unimplemented, status.Code(err))
}

func TestPlainHTTPIsForLoopbackOnly(t *testing.T) {
	for server, allowed := range map[string]bool{
		"http://127.0.0.1:1": true, "http://localhost": true, "http://[::1]:1": true, "https://example.com": true,
		"http://example.com": false, "http://127.0.0.1.example.com": false,
	} {
		_, err := New(server, sesame, time.Second)
		assert.Equal(t, allowed, err == nil, server)
	}
}

func TestOnlyChroniclesOwnAnswerCounts(t *testing.T) {
	for name, c := range map[string]struct {
		statuses []int
		ours     bool
		want     codes.Code
	}{
		"busy, then fine":  {[]int{429, 503, 200}, true, codes.OK},
		"a captive portal": {[]int{200}, false, codes.Unavailable},
		"a redirect":       {[]int{307}, false, codes.Unavailable},
	} {
		left := c.statuses
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if w.Header().Set("Location", "/elsewhere"); c.ours {
				w.Header().Set("Content-Type", rpc.ProtobufType)
			}
			w.WriteHeader(left[0])
			left = left[1:]
		}))
		conn, err := New(server.URL, sesame, time.Minute)
		require.NoError(t, err)
		_, err = chroniclev1.NewIngestServiceClient(conn).GetPolicy(t.Context(), &chroniclev1.GetPolicyRequest{})
		server.Close()
		assert.Equal(t, c.want, status.Code(err), name)
		assert.Empty(t, left, name)
	}
}
