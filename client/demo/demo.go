// Package demo writes an invented week of history, as the logs that the agents themselves would
// have left. It goes through the same import as a real one, so nothing that it shows is staged.
package demo

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"
)

const day = 24 * time.Hour

// A project is a repository that the developer works in.
type project struct{ repository, folder string }

var (
	shop  = project{"acme/shop", "/home/dev/src/shop"}
	web   = project{"acme/web", "/home/dev/src/web"}
	infra = project{"acme/infra", "/home/dev/src/infra"}
)

// A week collects sessions.
type week struct {
	now      time.Time
	sessions []*session
}

// Write writes the week that ends at now under a home folder. The same time and folder give the same files.
func Write(home string, now time.Time) error {
	w := &week{now: now.UTC().Truncate(time.Second)}
	w.shopFeatures()
	w.shopMigration()
	w.shopChores()
	w.web()
	w.infra()
	if err := writeClone(Clone(home), w.billing(Clone(home))); err != nil {
		return fmt.Errorf("write the demo: %w", err)
	}

	files := w.chats()
	for _, s := range w.sessions {
		folder := ".copilot/session-state/" + s.id
		files[folder+"/events.jsonl"] = s.events.Bytes()
		files[folder+"/workspace.yaml"] = fmt.Appendf(nil, "id: %s\nname: %q\n", s.id, s.title)
	}
	for name, content := range files {
		path := filepath.Join(home, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return fmt.Errorf("write the demo: %w", err)
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return fmt.Errorf("write the demo: %w", err)
		}
	}
	return nil
}

// idOf returns a UUID that depends only on its parts.
func idOf(parts ...any) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, fmt.Append(nil, parts...)).String()
}
