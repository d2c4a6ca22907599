package commands

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRefreshPricesANewModel(t *testing.T) {
	list := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/list.json":
			fmt.Fprint(w, `{"claude-opus-9-9": {"litellm_provider": "anthropic", "mode": "chat", "input_cost_per_token": 7e-6, "output_cost_per_token": 1e-5}}`)
		case "/portal":
			fmt.Fprint(w, "<html>Sign in</html>")
		default:
			http.NotFound(w, r)
		}
	}))
	defer list.Close()
	home, now := t.TempDir(), time.Date(2099, time.March, 2, 0, 0, 0, 0, time.UTC)
	folder := filepath.Join(home, ".claude", "projects", "shop")
	require.NoError(t, os.MkdirAll(folder, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "a.jsonl"), []byte(
		`{"type":"user","timestamp":"2026-03-01T09:00:00Z","message":{"content":"count the stock"}}
		{"type":"assistant","message":{"id":"m","model":"claude-opus-9-9","usage":{"input_tokens":1000000,"output_tokens":0}}}`), 0o600))
	run := func(args ...string) (string, error) {
		var out strings.Builder
		outer := &app{stdout: &out, stderr: &out, environ: []string{"TZ=UTC"}, now: func() time.Time { return now }}
		err := outer.sandbox(home).run(t.Context(), args)
		return out.String(), err
	}
	says := func(want string, args ...string) {
		t.Helper()
		out, err := run(args...)
		require.NoError(t, err)
		assert.Contains(t, out, want)
	}

	says("unpriced", "cost", "--since", "2026-01-01")
	says("1 model", "prices", "refresh", "--from", list.URL+"/list.json")
	for path, fault := range map[string]string{"/gone": "404", "/portal": "not a price list"} {
		_, err := run("prices", "refresh", "--from", list.URL+path)
		assert.ErrorContains(t, err, fault)
	}
	says("$7.00 is estimated from the list prices of 2099-03-02", "cost", "--since", "2026-01-01")
	says("2099-03-02", "prices")
}
