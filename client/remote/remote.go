// Package remote calls a Chronicle server through its gateway, behind the same generated gRPC
// clients as the local services. Routes come from the protos' HTTP annotations.
package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzip"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/internal/platform/version"
	"github.com/chronicle/chronicle/internal/session/limits"
)

const (
	connectTimeout = 3 * time.Second
	// attempts is how often a request is made of a server that fails it.
	attempts = 4
	// patience is how long a request goes on waiting its turn at a server that is busy, as when many
	// people first sync on one morning.
	patience = 15 * time.Minute
	// longestPause is the longest Retry-After that is waited out, and not reported.
	longestPause = 30 * time.Second
)

// A Token supplies the bearer token for each call. An empty one is not sent.
type Token func(context.Context) (string, error)

// A Conn is a grpc.ClientConnInterface over HTTP. Its errors are gRPC statuses, and a server that
// cannot be reached is UNAVAILABLE.
type Conn struct {
	server *url.URL
	token  Token
	client *http.Client
	// crowded is true once the server has said that it is busy.
	crowded atomic.Bool
}

// New returns a connection to the gateway at a URL. It waits so long for each answer.
func New(server string, token Token, timeout time.Duration) (*Conn, error) {
	address, err := url.Parse(strings.TrimRight(server, "/"))
	if err != nil {
		return nil, err
	}
	if address.Scheme != "https" && !rpc.IsLoopback(address.Hostname()) {
		return nil, fmt.Errorf("%s is not encrypted, and would expose your token and history; use https", address.Redacted())
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext, transport.TLSHandshakeTimeout = (&net.Dialer{Timeout: connectTimeout}).DialContext, 2*connectTimeout
	// A redirect could take the token and the upload to another host.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Conn{server: address, token: token, client: &http.Client{Transport: transport, CheckRedirect: stay, Timeout: timeout}}, nil
}

// Invoke implements grpc.ClientConnInterface. It tries again while the server says that it is busy.
func (c *Conn) Invoke(ctx context.Context, method string, request, reply any, _ ...grpc.CallOption) error {
	route, err := routeOf(method, request.(proto.Message))
	if err != nil {
		return err
	}
	var body bytes.Buffer
	if route.body != nil {
		encoded, err := proto.Marshal(route.body)
		if err != nil {
			return err
		}
		zipper := gzip.NewWriter(&body)
		_, _ = zipper.Write(encoded) // a buffer takes everything
		_ = zipper.Close()
	}
	for failures, pause, start := 0, 100*time.Millisecond, time.Now(); ; {
		sent := time.Now()
		asked, err := c.exchange(ctx, route, body.Bytes(), reply.(proto.Message))
		// A server that is known to be busy may only have been slow. Any other is not waited for twice.
		if err != nil && c.crowded.Load() && (time.Since(sent) >= c.client.Timeout || status.Code(err) == codes.DeadlineExceeded) {
			asked = 0
		}
		// The random part keeps laptops that were turned away together from coming back together.
		wait := asked + rand.N(max(asked, 1))
		if busy := asked > 0 && status.Code(err) == codes.ResourceExhausted; busy {
			c.crowded.Store(true)
		} else {
			failures, wait, pause = failures+1, asked+pause/2+rand.N(pause), 3*pause
		}
		if asked < 0 || asked > longestPause || failures == attempts || time.Since(start) > patience {
			return err
		}
		select {
		case <-ctx.Done():
			return status.FromContextError(ctx.Err()).Err()
		case <-time.After(wait):
		}
	}
}

// final is the pause of an answer that trying again would not change.
const final = -1

// exchange makes one attempt, and returns the pause that the server asked for before another.
func (c *Conn) exchange(ctx context.Context, route route, body []byte, reply proto.Message) (time.Duration, error) {
	request, err := http.NewRequestWithContext(ctx, route.method, c.server.String()+route.target, bytes.NewReader(body))
	if err != nil {
		return final, err
	}
	request.Header = http.Header{"Accept": {rpc.ProtobufType}, "User-Agent": {"chronicle/" + version.String()}}
	if len(body) > 0 {
		request.Header.Set("Content-Type", rpc.ProtobufType)
		request.Header.Set("Content-Encoding", "gzip")
	}
	if token, err := c.token(ctx); err != nil {
		return final, err
	} else if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := c.client.Do(request)
	if err != nil {
		return final, c.unreachable(ctx, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, limits.MessageBytes))
	if err != nil {
		return final, c.unreachable(ctx, err)
	}

	pause := time.Duration(final)
	switch response.StatusCode {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		pause = time.Duration(seconds) * time.Second
	}
	var refusal statuspb.Status
	switch ours := response.Header.Get("Content-Type") == rpc.ProtobufType; {
	case ours && response.StatusCode == http.StatusOK:
		return final, proto.Unmarshal(answer, reply)
	case ours && proto.Unmarshal(answer, &refusal) == nil && refusal.GetCode() != 0:
		return pause, status.ErrorProto(&refusal)
	}
	// A proxy, a captive portal or some other program answered.
	return pause, status.Errorf(codes.Unavailable, "%s answered %s, and not as Chronicle does", c.server.Redacted(), response.Status)
}

func (c *Conn) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return status.FromContextError(ctx.Err()).Err()
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the URL has the query in it
	}
	return status.Errorf(codes.Unavailable, "cannot reach %s: %v", c.server.Redacted(), err)
}

// NewStream implements grpc.ClientConnInterface.
func (*Conn) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, status.Error(codes.Unimplemented, "no RPC streams")
}
