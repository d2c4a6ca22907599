// Package host runs the services: all of them inside a command on a laptop, or any of them as a
// server. Either way they are real gRPC servers that reach each other through real connections.
package host

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"google.golang.org/grpc"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/services/ingest"
	"github.com/chronicle/chronicle/services/search"
)

// A Role is one of the parts that can run as a process of its own.
type Role string

// The roles.
const (
	Ingest   Role = "ingest"
	Search   Role = "search"
	Insights Role = "insights"
	Gateway  Role = "gateway"
)

// Roles is all of them.
var Roles = []Role{Ingest, Search, Insights, Gateway}

// A node is the roles that one process runs, and its connections to the rest.
type node struct {
	settings config.Config
	roles    []Role
	log      *slog.Logger
	now      func() time.Time
	// secrets is the filter that every service gets.
	secrets *redact.Filter

	// services reaches every service, here or elsewhere.
	services router
	guard    auth.Guard
	redis    redis.UniversalClient
	// servers have the services that run here. The first is in memory.
	servers servers

	search *search.Service
	ingest *ingest.Service
	// background is work that a server does until its context ends.
	background []func(context.Context)
	closers    []io.Closer
}

func newNode(settings config.Config, roles []Role, log *slog.Logger, now func() time.Time) (*node, error) {
	secrets, err := settings.Redaction.Filter() //nolint:forbidigo // this is the filter that every service gets
	if err != nil {
		return nil, err
	}
	return &node{settings: settings, roles: roles, log: log, now: now, secrets: secrets}, nil
}

func (n *node) runs(role Role) bool { return slices.Contains(n.roles, role) }

func (n *node) newServer(options ...grpc.ServerOption) *grpc.Server {
	server := rpc.NewServer(rpc.ServerOptions{Guard: n.guard, Log: n.log, Timeout: n.settings.Timeouts.Request}, options...)
	n.servers.all = append(n.servers.all, server)
	return server
}

// register starts this process's services on its servers. The search service is open already.
func (n *node) register() error {
	if n.runs(Search) {
		n.search.Register(n.servers)
	}
	if n.runs(Ingest) {
		n.registerIngest(n.secrets)
	}
	if n.runs(Insights) {
		return n.registerInsights(n.secrets)
	}
	return nil
}

// Close stops the servers at once, and releases what the node opened.
func (n *node) Close() error {
	for _, server := range n.servers.all {
		server.Stop()
	}
	var errs []error
	for _, closer := range slices.Backward(n.closers) {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}

// servers registers a service with several servers at once.
type servers struct {
	all []*grpc.Server
	// bounded gives each service a budget of memory. A command has only its own calls, and needs none.
	bounded bool
}

func (s servers) RegisterService(service *grpc.ServiceDesc, implementation any) {
	if s.bounded {
		service = rpc.Bounded(service)
	}
	for _, server := range s.all {
		server.RegisterService(service, implementation)
	}
}
