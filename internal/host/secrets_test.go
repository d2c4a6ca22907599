package host

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/redact"
)

func TestModelEndpointsGetNoSecretOfTheOrganisations(t *testing.T) {
	var mu sync.Mutex
	sent := map[string]string{}
	models := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		sent[r.URL.Path] += string(body)
		var request struct{ Input []string }
		assert.NoError(t, json.Unmarshal(body, &request))
		var vectors []any
		for i := range request.Input {
			vectors = append(vectors, map[string]any{"index": i, "embedding": []int{1, 2}})
		}
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{"data": vectors}))
	}))
	defer models.Close()
	d := newDesk(t, func(c *config.Config) {
		c.Chat = config.Endpoint{URL: models.URL, Model: "any", Timeout: time.Minute}
		c.Embedding.Enabled, c.Embedding.Endpoint = true, c.Chat
		// The second rule needs words that are not part of a question's topic.
		c.Redaction.Rules = []redact.Rule{{ID: "badge", Pattern: `badge\d{5}`}, {ID: "door", Pattern: `(?i)did I use (\d{6})`}}
	}, upload("gate", "acme/web", 1, turn("Open the turnstile with badge73519")))
	_, err := d.EmbedTurns(t.Context(), &chroniclev1.EmbedTurnsRequest{})
	require.NoError(t, err)

	d.ask("Have I worked on the turnstile with badge73519?")
	d.ask("Did I use 735190 for the turnstile?")
	_, err = d.Retrieve(t.Context(), &chroniclev1.RetrieveRequest{Topic: "wicket badge73519"})
	require.NoError(t, err)

	mu.Lock()
	defer mu.Unlock()
	assert.Contains(t, sent["/embeddings"], "wicket")
	for _, route := range []string{"/embeddings", "/chat/completions"} {
		assert.Contains(t, strings.ToLower(sent[route]), "turnstile", route)
		assert.NotContains(t, sent[route], "73519", route)
	}
}
