package host

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/chronicle/chronicle/internal/auth/sso"
	"github.com/chronicle/chronicle/internal/platform/certs"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/services/gateway"
)

// DefaultHTTP is where the gateway listens if no address is given at all.
const DefaultHTTP = "127.0.0.1:7420"

// listen opens an address. Without authentication, that must be on loopback.
func (s *server) listen(protocol, address string) (net.Listener, error) {
	if host, _, _ := net.SplitHostPort(address); !s.settings.Auth.Enabled() && !rpc.IsLoopback(host) {
		return nil, fmt.Errorf("without authentication, only this machine is served, and %s is open to others; listen on 127.0.0.1, or set CHRONICLE_AUTH_SECRET", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	s.log.Info("listening", "protocol", protocol, "address", listener.Addr().String())
	return listener, nil
}

func (s *server) listenHTTP(ctx context.Context) error {
	addresses := s.settings.Listen
	if !s.runs(Gateway) || addresses.HTTP == "" && addresses.GRPC != "" && len(s.roles) > 1 {
		return nil
	}
	options := gateway.Options{
		Services: s.services, Verifier: s.guard.Verifier, NoAccounts: !s.settings.Auth.Enabled(),
		Redis: s.redis, Settings: s.settings.Gateway, Ready: s.ready,
	}
	if oidc := s.settings.Auth.OIDC; oidc.Issuer != "" {
		options.Provider = sso.New(sso.WithoutRefresh(oidc), s.now)
	}
	handler, err := gateway.New(ctx, options)
	if err != nil {
		return err
	}
	listener, err := s.listen("http", cmp.Or(addresses.HTTP, DefaultHTTP))
	if err != nil {
		return err
	}
	if files := s.settings.Gateway; files.CertFile != "" {
		identity, err := certs.Open(certs.Files{Cert: files.CertFile, Key: files.KeyFile})
		if err != nil {
			return fmt.Errorf("setting gateway.cert_file: %w", err)
		}
		listener = tls.NewListener(listener, identity.Server(false, "h2", "http/1.1"))
	}
	s.edge = s.serveHTTP(listener, handler)
	return nil
}

func (s *server) listenMetrics(metrics http.Handler) error {
	if s.settings.Listen.Metrics == "" {
		return nil
	}
	listener, err := s.listen("metrics", s.settings.Listen.Metrics)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", metrics)
	// A kubelet's gRPC probe cannot speak TLS, so a service also reports here that it takes calls.
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	s.serveHTTP(listener, mux)
	return nil
}

func (s *server) serveHTTP(listener net.Listener, handler http.Handler) *http.Server {
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: s.settings.Timeouts.Request,
		WriteTimeout: 2 * s.settings.Timeouts.Request, IdleTimeout: 2 * time.Minute,
	}
	s.closers = append(s.closers, server)
	s.endpoints = append(s.endpoints, func() error { return server.Serve(listener) })
	return server
}
