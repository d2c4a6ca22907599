package remote

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/rpc"
)

// busyUntil is a server that asks for a pause of five seconds until some time.
type busyUntil struct {
	end   time.Time
	asked []time.Time
	// stalls is how many requests it then leaves unanswered.
	stalls int
}

func (b *busyUntil) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", rpc.ProtobufType)
	if b.asked = append(b.asked, time.Now()); time.Now().Before(b.end) {
		w.Header().Set("Retry-After", "5")
		w.WriteHeader(http.StatusTooManyRequests)
		refusal, _ := proto.Marshal(status.New(codes.ResourceExhausted, "busy").Proto())
		_, _ = w.Write(refusal)
	} else if b.stalls--; b.stalls >= 0 {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	return w.Result(), nil
}

func TestABusyServerIsWaitedFor(t *testing.T) {
	for busy, want := range map[time.Duration]codes.Code{0: codes.Unavailable, 5 * time.Minute: codes.OK, time.Hour: codes.ResourceExhausted} {
		synctest.Test(t, func(t *testing.T) {
			conn, err := New("https://example.com", sesame, time.Minute)
			require.NoError(t, err)
			server := &busyUntil{end: time.Now().Add(busy), stalls: 1}
			conn.client.Transport = server
			_, err = chroniclev1.NewIngestServiceClient(conn).GetPolicy(t.Context(), &chroniclev1.GetPolicyRequest{})
			assert.Equal(t, want, status.Code(err))
			for i, at := range server.asked[1:] {
				assert.GreaterOrEqual(t, at.Sub(server.asked[i]), 5*time.Second)
			}
		})
	}
}
