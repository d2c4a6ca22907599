package host

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"time"

	"google.golang.org/grpc"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/services/search"
)

// ErrDamaged is the cause when the SQLite store cannot be read. Rebuild is the cure.
var ErrDamaged = search.ErrDamaged

// StorePath returns where the SQLite store is kept.
func StorePath(home string) string { return filepath.Join(home, "chronicle.db") }

// Embedded is the services inside this process, on the SQLite store, answering as the local user.
type Embedded struct {
	node  *node
	store *search.SQLite
	conn  grpc.ClientConnInterface
}

// Open starts the services on the store under the home folder.
func Open(ctx context.Context, settings config.Config, log *slog.Logger, now func() time.Time) (*Embedded, error) {
	store, err := search.OpenSQLite(ctx, StorePath(settings.Home), now)
	if err != nil {
		return nil, err
	}
	return embed(ctx, store, settings, log, now)
}

// Rebuild is like Open, but first moves the store aside and copies what can be read of it into a
// new one. It returns where the damaged file is now.
func Rebuild(ctx context.Context, settings config.Config, log *slog.Logger, now func() time.Time) (*Embedded, string, error) {
	store, aside, err := search.RebuildSQLite(ctx, StorePath(settings.Home), now)
	if err != nil {
		return nil, aside, err
	}
	embedded, err := embed(ctx, store, settings, log, now)
	return embedded, aside, err
}

func embed(ctx context.Context, store *search.SQLite, settings config.Config, log *slog.Logger, now func() time.Time) (*Embedded, error) {
	// The file's permissions are what protects it, and an import takes as long as it takes.
	settings.Auth, settings.Policy, settings.Timeouts.Request = config.Auth{}, config.Policy{}, 0
	settings.Insights.ReportMB = 0
	n := &node{settings: settings, roles: []Role{Ingest, Search, Insights}, log: log, now: now, search: store.Service}
	n.closers = append(n.closers, store)

	var handover rpc.Handover
	listener, conn, err := rpc.InMemory(handover.DialOption())
	if err == nil {
		n.closers, n.services = append(n.closers, conn), router{Ingest: conn, Search: conn, Insights: conn}
		n.guard, err = n.newGuard(ctx)
	}
	if err == nil {
		n.newServer(grpc.WaitForHandlers(true), handover.ServerOption())
		err = n.register()
	}
	if err != nil {
		return nil, errors.Join(err, n.Close())
	}
	go n.servers.all[0].Serve(listener) //nolint:errcheck // it returns only once it is stopped
	return &Embedded{node: n, store: store, conn: n.services}, nil
}

// Conn reaches all the services.
func (e *Embedded) Conn() grpc.ClientConnInterface { return e.conn }

// StoreID identifies the database. One that was deleted or rebuilt has a new id.
func (e *Embedded) StoreID() string { return e.store.StoreID() }

// Check reads the whole store, and returns ErrDamaged if any of it is.
func (e *Embedded) Check(ctx context.Context) error { return e.store.Check(ctx) }

// Refilter applies the current secret rules to whatever was stored under others.
func (e *Embedded) Refilter(ctx context.Context) (masked int, err error) {
	return e.node.ingest.Refilter(ctx)
}

// Close stops the services.
func (e *Embedded) Close() error { return e.node.Close() }
