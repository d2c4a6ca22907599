package host

import (
	"context"
	"fmt"
	"net"

	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc/filters"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/chronicle/chronicle/internal/platform/certs"
	"github.com/chronicle/chronicle/internal/platform/rpc"
)

var withoutProbes = otelgrpc.WithFilter(filters.Not(filters.HealthCheck()))

// connect gives the node a connection to every service that it needs. It returns the listener on
// which those that run here must serve.
func (n *node) connect(identity *certs.Source) (net.Listener, error) {
	traced := grpc.WithStatsHandler(otelgrpc.NewClientHandler(withoutProbes))
	listener, inMemory, err := rpc.InMemory(traced)
	if err != nil {
		return nil, err
	}
	n.closers, n.services = append(n.closers, inMemory), router{}
	options := []grpc.DialOption{traced}
	if identity != nil {
		options = append(options, grpc.WithTransportCredentials(reloading{credentials.NewTLS(identity.Client()), identity}))
	}
	peers := n.settings.Peers
	for role, addresses := range map[Role][]string{Ingest: peers.Ingest, Search: peers.Search, Insights: peers.Insights} {
		switch {
		case n.runs(role):
			n.services[role] = inMemory
		case role != Search && !n.runs(Gateway):
		case len(addresses) == 0:
			return nil, fmt.Errorf("setting peers.%s must say where the %[1]s service is", role)
		default:
			if n.services[role], err = rpc.Dial(addresses, options...); err != nil {
				return nil, fmt.Errorf("setting peers.%s: %w", role, err)
			}
			n.closers = append(n.closers, n.services[role])
		}
	}
	return listener, nil
}

// reloading shakes hands with the certificates that are on disk at the time.
type reloading struct {
	credentials.TransportCredentials
	identity *certs.Source
}

func (r reloading) ClientHandshake(ctx context.Context, authority string, conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	return credentials.NewTLS(r.identity.Client()).ClientHandshake(ctx, authority, conn)
}

func (r reloading) Clone() credentials.TransportCredentials { return r }
