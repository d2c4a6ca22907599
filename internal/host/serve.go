package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"

	"github.com/chronicle/chronicle/internal/platform/certs"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/telemetry"
	"github.com/chronicle/chronicle/internal/platform/version"
)

// ServeOptions says what a server runs.
type ServeOptions struct {
	Settings config.Config
	Roles    []Role
	Log      *slog.Logger
	// Laptop runs beside a server that is one person's: every role, on SQLite, without authentication.
	Laptop func(context.Context, *Embedded)
}

// connectionAge is how long a client keeps a connection. It then looks the service's name up
// again, which is how new replicas get their share.
const connectionAge = 2 * time.Minute

// A server is a node that listens on the network.
type server struct {
	*node
	health   *health.Server
	draining atomic.Bool
	// endpoints serve until they are stopped.
	endpoints []func() error
	// edge is the gateway's HTTP server, if it runs here.
	edge *http.Server
	// token is set if there is no authentication.
	token serveToken
}

// Serve runs until the context ends, and then finishes the calls under way.
func Serve(ctx context.Context, o ServeOptions) (err error) {
	n, err := newNode(o.Settings, o.Roles, o.Log, time.Now)
	if err != nil {
		return err
	}
	n.servers.bounded = true
	s := &server{node: n}
	name := "chronicle"
	if len(o.Roles) == 1 {
		name += "-" + string(o.Roles[0])
	}
	signals, err := telemetry.Start(ctx, name, o.Log)
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, s.Close())
		flushing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		if err := signals.Stop(flushing); err != nil {
			o.Log.Warn("telemetry was lost", "error", err.Error())
		}
	}()
	if err := s.start(ctx, o); err != nil {
		return err
	}
	if err := errors.Join(s.listenHTTP(ctx), s.listenMetrics(signals.Metrics)); err != nil {
		return err
	}
	o.Log.Info("started", "version", version.String(), "roles", o.Roles, "authentication", o.Settings.Auth.Enabled())
	if s.token != "" {
		o.Log.Info("callers must send the bearer token in this file", "path", filepath.Join(o.Settings.Home, serveTokenFile))
	}
	return s.run(ctx)
}

func (s *server) start(ctx context.Context, o ServeOptions) (err error) {
	var identity *certs.Source
	if tls := s.settings.TLS; tls.CertFile != "" || tls.CAFile != "" {
		if identity, err = certs.Open(certs.Files{Cert: tls.CertFile, Key: tls.KeyFile, CA: tls.CAFile}); err != nil {
			return fmt.Errorf("setting tls: %w", err)
		}
	}
	inMemory, err := s.connect(identity)
	if err != nil {
		return err
	}
	s.guard.IngestCredential = s.ingestCredential()
	if !s.settings.Auth.Enabled() {
		if err := s.demandServeToken(); err != nil {
			return err
		}
	}
	if s.guard.IngestCredential == "" && (s.runs(Ingest) || s.runs(Search)) {
		return errors.New("services that run apart need auth.secret or auth.ingest_secret, by which search knows ingest")
	}
	if len(s.settings.Redis.URL) > 0 && (s.runs(Insights) || s.runs(Gateway)) {
		if s.redis, err = openRedis(s.settings.Redis, s.log); err != nil {
			return err
		}
		s.closers = append(s.closers, s.redis)
	}
	if s.runs(Search) {
		file, err := s.openSearch(ctx)
		if err != nil {
			return err
		}
		if file != nil && len(s.roles) == len(Roles) && !s.settings.Auth.Enabled() && o.Laptop != nil {
			embedded := &Embedded{node: s.node, store: file, conn: bearing{s.services, s.token}}
			s.background = append(s.background, func(ctx context.Context) { o.Laptop(ctx, embedded) })
		}
	}
	if s.settings.Auth.Enabled() {
		s.guard.Verifier = s.accountVerifier()
	}

	traced := grpc.StatsHandler(otelgrpc.NewServerHandler(withoutProbes))
	inner := s.newServer(traced)
	s.endpoints = append(s.endpoints, func() error { return inner.Serve(inMemory) })
	if err := s.listenGRPC(identity, traced); err != nil {
		return err
	}
	s.registerHealth()
	return s.register()
}

func (s *server) listenGRPC(identity *certs.Source, options ...grpc.ServerOption) error {
	if len(s.roles) == 1 && s.runs(Gateway) {
		return nil
	}
	if s.settings.Listen.GRPC == "" {
		if s.runs(Gateway) {
			return nil
		}
		return errors.New("give the address to serve gRPC on, with --grpc or listen.grpc")
	}
	listener, err := s.listen("grpc", s.settings.Listen.GRPC)
	if err != nil {
		return err
	}
	if s.settings.TLS.CertFile != "" {
		options = append(options, grpc.Creds(credentials.NewTLS(identity.Server(s.settings.TLS.Mutual))))
	}
	outer := s.newServer(append(options, grpc.KeepaliveParams(keepalive.ServerParameters{
		MaxConnectionAge: connectionAge, MaxConnectionAgeGrace: s.settings.Timeouts.Request,
	}))...)
	reflection.Register(outer)
	s.endpoints = append(s.endpoints, func() error { return outer.Serve(listener) })
	return nil
}

func (s *server) run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, serve := range s.endpoints {
		// Endpoints end when they are stopped, some of them only by Close.
		failed := make(chan error, 1)
		go func() { failed <- serve() }()
		group.Go(func() error {
			select {
			case err := <-failed:
				return fmt.Errorf("serve: %w", errors.Join(err, net.ErrClosed))
			case <-ctx.Done():
				return nil
			}
		})
	}
	var working sync.WaitGroup
	for _, work := range s.background {
		working.Go(func() { work(ctx) })
	}
	err := group.Wait()
	working.Wait()
	s.drain()
	return err
}

// drain stops taking calls, from the outside in, and gives those under way time to finish.
func (s *server) drain() {
	s.log.Info("draining")
	s.draining.Store(true)
	s.health.Shutdown()
	ctx, cancel := context.WithTimeout(context.Background(), s.settings.Timeouts.Drain)
	defer cancel()
	if s.edge != nil {
		_ = s.edge.Shutdown(ctx) // Close ends whatever is left
	}
	for _, server := range slices.Backward(s.servers.all) {
		force := context.AfterFunc(ctx, server.Stop)
		server.GracefulStop()
		force()
	}
}
