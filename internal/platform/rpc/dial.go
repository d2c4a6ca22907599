package rpc

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	_ "google.golang.org/grpc/health" // connections watch the health of each replica
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/dns"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/test/bufconn"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// serviceConfig spreads calls over the healthy replicas and retries those that found none. Every
// RPC is safe to repeat. The throttle stops retries from piling onto a service that is down.
const serviceConfig = `{
	"loadBalancingConfig": [{"round_robin": {}}],
	"healthCheckConfig": {"serviceName": ""},
	"methodConfig": [{
		"name": [{}],
		"retryPolicy": {
			"maxAttempts": 4, "initialBackoff": "0.05s", "maxBackoff": "1s", "backoffMultiplier": 3,
			"retryableStatusCodes": ["UNAVAILABLE"]
		}
	}],
	"retryThrottling": {"maxTokens": 20, "tokenRatio": 0.5}
}`

// By default gRPC looks a name up at most every 30 seconds, in which a rolling update can replace every replica.
func init() { dns.SetMinResolutionInterval(2 * time.Second) }

func dialOptions(extra ...grpc.DialOption) []grpc.DialOption {
	return append([]grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithChainUnaryInterceptor(auth.Forward),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(limits.MessageBytes), grpc.MaxRetryRPCBufferSize(limits.MessageBytes)),
		grpc.WithNoProxy(),
	}, extra...)
}

// Dial connects to a service's replicas: those at the given addresses or, if there is only one,
// all that its name resolves to.
func Dial(addresses []string, extra ...grpc.DialOption) (*grpc.ClientConn, error) {
	reconnect := backoff.DefaultConfig
	reconnect.BaseDelay, reconnect.MaxDelay = 100*time.Millisecond, 2*time.Second
	options := append(dialOptions(extra...),
		grpc.WithDefaultServiceConfig(serviceConfig), grpc.WithDisableServiceConfig(),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: 5 * time.Second}))
	if len(addresses) == 1 {
		return grpc.NewClient("dns:///"+addresses[0], options...)
	}
	var state resolver.State
	for _, address := range addresses {
		state.Addresses = append(state.Addresses, resolver.Address{Addr: address, ServerName: address})
	}
	replicas := manual.NewBuilderWithScheme("replicas")
	replicas.InitialState(state)
	return grpc.NewClient("replicas:///", append(options, grpc.WithResolvers(replicas))...)
}

// inMemoryWindow is large enough that a batch of uploads seldom waits for flow control.
const inMemoryWindow = 1 << 20

// InMemory returns a listener that no other process can reach, and a connection to it.
func InMemory(extra ...grpc.DialOption) (net.Listener, *grpc.ClientConn, error) {
	listener := bufconn.Listen(inMemoryWindow / 4)
	conn, err := grpc.NewClient("passthrough:///memory", append(dialOptions(extra...),
		grpc.WithInitialWindowSize(inMemoryWindow), grpc.WithInitialConnWindowSize(inMemoryWindow),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))...)
	return listener, conn, err
}
