package laptop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// locked runs work while no other process or goroutine does work of that name.
func locked(ctx context.Context, home, name string, work func() error) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(home, name+".lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("wait for another %s: %w", name, err)
	}
	defer lock.Close()
	return work()
}

// quietWait is how long a command waits for another's import before it says so.
const quietWait = time.Second

// importing runs work under the import lock. A person who is watching is told if that keeps them waiting.
func (o Options) importing(ctx context.Context, work func() error) error {
	briefly, cancel := context.WithTimeout(ctx, quietWait)
	defer cancel()
	began := false
	err := locked(briefly, o.Settings.Home, "import", func() error {
		began = true
		return work()
	})
	if began || ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if o.Progress != nil {
		o.Warn("another Chronicle process is reading the logs; waiting for it")
	}
	return locked(ctx, o.Settings.Home, "import", work)
}
