package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func TestRemovalsAndConsent(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	tokenOf := func(t *testing.T, who string) string {
		return "CHRONICLE_TOKEN=" + c.Token(strings.ReplaceAll(t.Name(), "/", "-")+who)
	}
	laptop := func(t *testing.T, token string) *cluster.Laptop {
		return cluster.NewLaptop(t, "CHRONICLE_SERVER="+c.URL, token)
	}

	t.Run("a new exclusion withdraws, and says so", func(t *testing.T) {
		token := tokenOf(t, "")
		own, desktop, colleague := laptop(t, token), laptop(t, token), laptop(t, tokenOf(t, "2"))
		log := logtest.Said("the avocet bid")
		own.Write(log).Run("share", log.ID, "--with", "org")
		desktop.Write(log.Turn("more, on the desktop", "ok")).Run("sync")

		allowed := slices.Clone(own.Env)
		own.Env = append(own.Env, "CHRONICLE_EXCLUDE=acme/shop")
		assert.Contains(t, own.Run("status"), "1 session still in the account, until the next sync: you exclude repository acme/shop")
		assert.Contains(t, own.Run("sync", "--dry-run"), "Would withdraw 1 session")
		assert.Contains(t, own.Run("sync"), "Withdrew 1 session from the account: you exclude repository acme/shop")
		assert.Contains(t, own.Run("status"), "1 session kept on this machine")
		assert.Contains(t, desktop.Write(log.Turn("and more", "ok")).Run("sync"), "1 session kept on this machine: withdrawn")
		assert.Empty(t, colleague.Found("avocet", "--scope", "org"))

		own.Env = allowed
		own.Expire(log)
		assert.Contains(t, own.Run("reindex", "--prune"), "Kept the last copy of 1 session")
		assert.Contains(t, own.Run("withdraw", "--undo", "--all"), "1 session may sync again")
		assert.Len(t, prompts(laptop(t, token), log.ID), 2)
		assert.Empty(t, colleague.Found("avocet", "--scope", "org"), "it comes back private")
		assert.Contains(t, own.Run("reindex", "--prune"), "Dropped 1 session")
	})

	t.Run("a session that only the account has is saved before it is withdrawn", func(t *testing.T) {
		token := tokenOf(t, "")
		own, log := laptop(t, token), logtest.Said()
		for i := range 600 {
			log.Turn(fmt.Sprint("step ", i), strings.Repeat("a long answer ", 300))
		}
		laptop(t, token).Write(log).Run("sync")
		own.Run("withdraw", log.ID)
		assert.Empty(t, own.Listed())
		assert.Len(t, prompts(own, log.ID), 600)
	})

	t.Run("another account gets nothing unasked, and no deletion", func(t *testing.T) {
		first, second := tokenOf(t, ""), tokenOf(t, "2")
		own, log := laptop(t, first), logtest.Said("the godwit notes")
		own.Write(log).Run("sync")
		own.Env = append(own.Env, second)
		_, warning, err := own.Try("search", "godwit")
		require.NoError(t, err)
		assert.Contains(t, warning, "chronicle sync --yes")
		_, _, err = own.Try("sync")
		require.Error(t, err)
		assert.Empty(t, laptop(t, second).Listed())

		own.Run("sync", "--yes")
		own.Run("delete", log.ID, "--yes")
		own.Env = append(own.Env, first)
		own.Run("sync")
		assert.Equal(t, [][]string{{log.ID}, nil}, [][]string{laptop(t, first).Listed(), laptop(t, second).Listed()})
	})

	t.Run("a deletion made while the server is away waits for its own account", func(t *testing.T) {
		proxy, first, second := cluster.NewProxy(t, c.URL), tokenOf(t, ""), tokenOf(t, "2")
		own, log := cluster.NewLaptop(t, "CHRONICLE_SERVER="+proxy.URL, first), logtest.Said("the stint notes")
		own.Write(log).Run("sync")
		own.Env = append(own.Env, second)
		own.Run("sync", "--yes")
		proxy.Set(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusGatewayTimeout) })
		own.Env = append(own.Env, first)
		_, _, err := own.Try("delete", log.ID, "--yes")
		require.Error(t, err)
		proxy.Set(nil)
		for _, token := range []string{second, first} {
			own.Env = append(own.Env, token)
			own.Run("sync")
		}
		assert.Equal(t, [][]string{nil, {log.ID}}, [][]string{laptop(t, first).Listed(), laptop(t, second).Listed()})
	})

	t.Run("with its ledger lost, a laptop still knows its account", func(t *testing.T) {
		own := laptop(t, tokenOf(t, ""))
		own.Write(logtest.Said("the ruff notes")).Run("sync")
		require.NoError(t, os.Remove(filepath.Join(filepath.Dir(own.StorePath()), "accounts.json")))
		own.Env = append(own.Env, tokenOf(t, "2"))
		assert.Empty(t, own.Listed())
	})

	t.Run("a server that falls silent is not waited for", func(t *testing.T) {
		proxy := cluster.NewProxy(t, c.URL)
		own := cluster.NewLaptop(t, "CHRONICLE_SERVER="+proxy.URL, tokenOf(t, ""))
		own.Write(logtest.Said("the snipe notes")).Run("sync")
		proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.URL.Path == "/v1/policy" {
				next.ServeHTTP(w, r)
			} else {
				<-r.Context().Done()
			}
		})
		answer, warning, err := own.Try("search", "snipe")
		require.NoError(t, err)
		assert.Contains(t, answer, "snipe")
		assert.Contains(t, warning, "does not answer")
	})

	t.Run("a refused session fails the sync", func(t *testing.T) {
		token, log := c.Token("refused"), logtest.Said("the turnstone notes")
		request := &chroniclev1.UploadSessionsRequest{}
		for i := range limits.SessionCopies {
			request.Uploads = append(request.Uploads, &chroniclev1.Upload{Copy: &chroniclev1.Copy{
				Source: fmt.Sprint("s", i), Machine: "m", Fidelity: chroniclev1.Fidelity_FIDELITY_ANNOTATION, Session: &chroniclev1.Session{Id: log.ID, Agent: "copilot-cli"},
			}})
		}
		_, err := chroniclev1.NewIngestServiceClient(c.REST(token)).UploadSessions(t.Context(), request)
		require.NoError(t, err)

		answer, _, err := cluster.NewLaptop(t, "CHRONICLE_SERVER="+c.URL, "CHRONICLE_TOKEN="+token).Write(log).Try("sync")
		require.Error(t, err)
		assert.Contains(t, answer, "refused "+log.ID)
		assert.NotContains(t, answer, "up to date")
	})
}
