package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func prompts(l *cluster.Laptop, id string) (all []string) {
	shown := &chroniclev1.GetSessionResponse{}
	l.JSON(shown, "show", id)
	for _, turn := range shown.GetTurns() {
		all = append(all, turn.GetPrompt())
	}
	return all
}

func TestSync(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Env: []string{"CHRONICLE_POLICY_EXCLUDE=acme/legal"}})
	// Each case is one person, with a laptop that has logs and another that only asks.
	person := func(t *testing.T, env ...string) (own, other *cluster.Laptop) {
		env = append([]string{"CHRONICLE_SERVER=" + c.URL, "CHRONICLE_TOKEN=" + c.Token(strings.ReplaceAll(t.Name(), "/", "-"))}, env...)
		return cluster.NewLaptop(t, env...), cluster.NewLaptop(t, env[:2]...)
	}

	t.Run("one more turn sends about one turn", func(t *testing.T) {
		own, other := person(t)
		log := logtest.Said()
		for i := range 1000 {
			log.Turn(fmt.Sprint("step ", i), strings.Repeat("a long answer ", 300))
		}
		assert.Contains(t, own.Write(log).Run("sync"), "Sent 1,000 turns of 1 session")
		assert.Contains(t, own.Write(log.Turn("the last step", "Done.")).Run("sync"), "Sent 2 turns of 1 session")
		assert.Contains(t, own.Run("sync"), "is up to date")
		assert.Len(t, prompts(other, log.ID), 1001)
	})

	t.Run("a rewind reaches the account", func(t *testing.T) {
		own, other := person(t)
		log := logtest.Said("keep", "second thought", "third thought")
		own.Write(log).Run("sync")
		log.Lines = log.Lines[:3]
		own.Write(log.Turn("another way", "ok").Turn("and on", "ok").Turn("and on again", "ok")).Run("sync")
		assert.Equal(t, []string{"keep", "another way", "and on", "and on again"}, prompts(other, log.ID))
		assert.Empty(t, other.Found("thought"))
	})

	t.Run("a deletion reaches every machine", func(t *testing.T) {
		own, other := person(t)
		log := logtest.Said("the heron plan")
		own.Write(log).Run("sync")
		other.Run("delete", log.ID[:10], "--yes")
		assert.Contains(t, own.Run("reindex", "--force"), "Deleted 1 session here")
		assert.Empty(t, own.Found("heron", "--local"))
		assert.Empty(t, other.Found("heron"))
	})

	t.Run("exclusions keep sessions here and say so", func(t *testing.T) {
		own, other := person(t, "CHRONICLE_EXCLUDE=acme/secret-*", "CHRONICLE_EXCLUDE_FOLDERS=/src/home")
		public := logtest.Said("osprey in the open")
		own.Write(public)
		for _, repository := range []string{"acme/secret-plan", "acme/legal", "home/diary"} {
			own.Write(logtest.New(repository, "main").Turn("osprey in private", "ok"))
		}
		plan := own.Run("sync", "--dry-run")
		assert.Contains(t, plan, "Would send 1 session")
		assert.Contains(t, plan, "your organisation excludes repository acme/legal")
		assert.Empty(t, other.Listed(), "a dry run sends nothing")

		_, warning, err := own.Try("search", "osprey")
		require.NoError(t, err)
		assert.Contains(t, warning, "3 sessions that fit are kept off the server")
		assert.Contains(t, warning, "--local")
		assert.Equal(t, []string{public.ID}, other.Listed())
		assert.Len(t, own.Found("osprey", "--local"), 4)
	})

	t.Run("withdrawing takes a session back until it is undone", func(t *testing.T) {
		own, other := person(t)
		log := logtest.Said("the plover draft")
		own.Write(log).Run("sync")
		own.Run("withdraw", log.ID)
		own.Write(log.Turn("more of it", "ok")).Run("reindex", "--force")
		assert.Empty(t, other.Listed())
		assert.Len(t, prompts(own, log.ID), 2, "it is still shown here")
		own.Run("withdraw", "--undo", log.ID)
		assert.Len(t, prompts(other, log.ID), 2)
	})

	t.Run("a server that lost data fills up again", func(t *testing.T) {
		own, other := person(t)
		log := logtest.Said("the curlew notes")
		own.Write(log).Run("sync")
		token := strings.TrimPrefix(own.Env[len(own.Env)-1], "CHRONICLE_TOKEN=")
		_, err := chroniclev1.NewIngestServiceClient(c.REST(token)).WithdrawSessions(t.Context(), &chroniclev1.WithdrawSessionsRequest{Ids: []string{log.ID}})
		require.NoError(t, err)
		own.Run("reindex")
		assert.Equal(t, []string{log.ID}, other.Listed())
	})

	t.Run("repair restores what has no log", func(t *testing.T) {
		own, _ := person(t)
		expired, kept := logtest.Said("the dunlin survey"), logtest.Said("the knot survey")
		own.Write(expired, kept).Run("sync")
		own.Expire(expired)
		require.NoError(t, os.WriteFile(own.StorePath(), []byte(strings.Repeat("rubbish", 5000)), 0o600))
		assert.Contains(t, own.Run("reindex"), "Restored 1 session from your account")
		assert.ElementsMatch(t, []string{expired.ID, kept.ID}, own.Found("survey", "--local"))
	})

	t.Run("a cut-off sync goes on where it stopped", func(t *testing.T) {
		proxy := cluster.NewProxy(t, c.URL)
		own, other := person(t, "CHRONICLE_SERVER="+proxy.URL)
		for i := range 501 {
			own.Write(logtest.Said(fmt.Sprint("chore ", i)))
		}
		var batches atomic.Int32
		proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.URL.Path == "/v1/uploads" && batches.Add(1) > 1 {
				w.WriteHeader(http.StatusGatewayTimeout)
				return
			}
			next.ServeHTTP(w, r)
		})
		_, _, err := own.Try("sync")
		require.Error(t, err)
		status := own.Run("status")
		assert.Contains(t, status, "1 session waiting")
		assert.Contains(t, status, "last error:")

		answer, warning, err := own.Try("search", "chore", "--json")
		require.NoError(t, err)
		assert.Contains(t, answer, `"total": 501`)
		assert.Contains(t, warning, "answering from this machine only")

		proxy.Set(nil)
		require.Eventually(t, func() bool { return len(other.Listed()) == 500 }, time.Minute, 100*time.Millisecond)
		assert.Contains(t, own.Run("sync"), "Sent 1 turn of 1 session")
		assert.Len(t, other.Listed(), 501)
	})

	t.Run("a bad token is an error and not an empty answer", func(t *testing.T) {
		own, _ := person(t, "CHRONICLE_TOKEN=nonsense")
		stdout, stderr, err := own.Try("standup")
		require.Error(t, err)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, "chronicle login")
	})
}
