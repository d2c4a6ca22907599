// Package modeltest gives tests the real embedding model.
package modeltest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

// Settings returns settings that share the user's own copy of the model, so that it is downloaded at most once.
func Settings(t testing.TB) config.Embedding {
	t.Helper()
	none := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(none, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := config.Load(none, os.Environ())
	if err != nil {
		t.Fatal(err)
	}
	settings.Embedding.Enabled, settings.Embedding.URL = true, ""
	return settings.Embedding
}

// Require takes the outcome of the first use of the model. If that failed it skips the test, or fails it if CI is set.
func Require(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		enginetest.Lacking(t, "the embedding model cannot be had: "+err.Error())
	}
}
