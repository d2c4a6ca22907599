// Package laptop is one person's machine: the local services, the logs that fill their store, and
// the account that the store syncs to. Every front end reaches the history through it.
package laptop

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	gosync "sync"
	"time"

	"google.golang.org/grpc"

	"github.com/chronicle/chronicle/client/checks"
	"github.com/chronicle/chronicle/client/git/tracker"
	"github.com/chronicle/chronicle/client/indexer"
	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/all"
	"github.com/chronicle/chronicle/client/sync"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/host"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// Options describes a laptop.
type Options struct {
	Settings config.Config
	Machine  sources.Machine
	// Remote reaches Settings.Server. It is nil if nothing is to be sent.
	Remote grpc.ClientConnInterface
	Now    func() time.Time
	// Log gets the causes of the services' failures.
	Log *slog.Logger
	// Warn tells the person something that does not stop the work.
	Warn func(format string, args ...any)
	// Progress, if it is set, is told how far a long step has come.
	Progress func(step string, done, total int)
}

// A Laptop is open for use. Its methods are safe for concurrent use, by several processes too.
type Laptop struct {
	Options
	services *host.Embedded
	indexer  *indexer.Indexer
	syncer   *sync.Syncer
	tracker  *tracker.Tracker
	// noticed has the notices about git that were given, so that a process which stays up gives each once.
	noticed *gosync.Map
}

// Open starts the local services.
func Open(ctx context.Context, o Options) (*Laptop, error) {
	services, err := host.Open(ctx, o.Settings, o.Log, o.Now)
	if err != nil {
		return nil, err
	}
	l, err := Attach(services, o)
	if err != nil {
		return nil, errors.Join(err, services.Close())
	}
	return l, nil
}

// Attach is like Open for services that are running already.
func Attach(services *host.Embedded, o Options) (*Laptop, error) {
	id, err := machineID(o.Settings.Home)
	if err != nil {
		return nil, fmt.Errorf("name this machine: %w", err)
	}
	s := o.Settings
	secrets, err := s.Redaction.Filter() //nolint:forbidigo // the client has no host, and these are its own rules
	if err != nil {
		return nil, err
	}
	var keep sources.Keep
	keep.Prompt, keep.Response = s.Keep.OfMessages()
	ingest := chroniclev1.NewIngestServiceClient(services.Conn())
	commits := &tracker.Tracker{Home: s.Home, StoreID: services.StoreID(), MachineID: id, Ingest: ingest, Secrets: secrets, Now: o.Now, Warn: o.Warn}
	return &Laptop{
		Options: o, services: services, tracker: commits, noticed: &gosync.Map{},
		indexer: &indexer.Indexer{
			Home: s.Home, StoreID: services.StoreID(), MachineID: id, Ingest: ingest, Observer: checks.Marking(commits.Recorder()),
			Sources: all.Sources(), Machine: o.Machine, Keep: keep,
		},
		syncer: &sync.Syncer{
			Home: s.Home, UserHome: o.Machine.Home, Server: s.Server, Token: string(s.Token),
			MachineID: id, Local: services.Conn(), Remote: o.Remote, Now: o.Now,
			Exclusions: &chroniclev1.Exclusions{Repositories: s.Exclude, Folders: s.ExcludeFolders, Agents: s.ExcludeAgents},
		},
	}, nil
}

// Close stops the local services.
func (l *Laptop) Close() error {
	// A sync may have learned of deletions. If this fails, the next refresh tries again and says why.
	_ = l.forgetDeleted(context.Background())
	return l.services.Close()
}

// Local reaches the services on this machine.
func (l *Laptop) Local() grpc.ClientConnInterface { return l.services.Conn() }

// Indexer tells what was imported from where. To import, call Refresh.
func (l *Laptop) Indexer() *indexer.Indexer { return l.indexer }

// machineID returns a random name for this home folder. It says nothing about the machine.
func machineID(home string) (id string, err error) {
	path := filepath.Join(home, "machine.json")
	if statefile.Load(path, &id) == nil && id != "" {
		return id, nil
	}
	err = locked(context.Background(), home, "machine", func() error {
		if statefile.Load(path, &id) == nil && id != "" {
			return nil
		}
		id = strings.ToLower(rand.Text()[:12])
		return statefile.Save(path, id)
	})
	return id, err
}

func (o Options) progress(step string) func(done, total int) {
	if o.Progress == nil {
		return nil
	}
	return func(done, total int) { o.Progress(step, done, total) }
}
