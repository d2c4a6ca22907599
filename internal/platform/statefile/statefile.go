// Package statefile keeps small private JSON files that a crash never leaves half written.
package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	fastjson "github.com/goccy/go-json"
	"github.com/moby/sys/atomicwriter"
)

// Load reads a file into value. A file that does not exist leaves it as it is.
func Load(path string, value any) error {
	encoded, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := fastjson.Unmarshal(encoded, value); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}

// Save replaces a file with value, readable by its owner only.
func Save(path string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Replace(path, encoded, 0o600)
}

// Replace writes a file of any kind in one step, on every platform: it writes a new file beside it, and renames
// that. It creates the folder, and follows a link to the file.
func Replace(path string, content []byte, mode os.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, content, mode)
}

// SaveIfChanged is like Save, but writes nothing if the file already holds value.
func SaveIfChanged(path string, value any) error {
	stored, readErr := os.ReadFile(path)
	if encoded, err := json.Marshal(value); readErr == nil && err == nil && bytes.Equal(stored, encoded) {
		return nil
	}
	return Save(path, value)
}
