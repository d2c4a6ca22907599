package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

// wordy returns a session that has a word only past the preview of its first prompt.
func wordy(word string) *logtest.Log {
	return logtest.Said(strings.Repeat("so far so good ", 100)+word, "and then", "and last")
}

func TestWholeConversationsGoToAnOlderAccountOnlyOnceAgreed(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	token := c.Token("ada")
	own, other := c.Laptop(token), c.Laptop(token)
	first, second := wordy("kestrel"), wordy("merlin")
	own.Write(first).Run("sync")
	assert.Equal(t, []string{first.ID}, other.Found("kestrel"), "a first sync sends everything")

	// A laptop that synced before there were messages has receipts, and no list of accounts.
	require.NoError(t, os.Remove(filepath.Join(own.Home, "chronicle", "accounts.json")))
	_, notice, err := own.Write(second).Try("sessions")
	require.NoError(t, err)
	assert.Contains(t, notice, "sync --yes")
	_, notice, _ = own.Try("sessions")
	assert.Empty(t, notice, "a query says so once")
	assert.Contains(t, own.Write(second.Turn("one more", "ok")).Run("sync"), "sync --yes")
	assert.Contains(t, own.Run("status"), "sync --yes")
	assert.Len(t, prompts(other, second.ID), 4)
	assert.Empty(t, other.Found("merlin"))

	own.Expire(second)
	own.Run("reindex", "--prune")
	assert.Equal(t, []string{second.ID}, own.Found("merlin", "--local"), "what the account lacks is not pruned")

	assert.Contains(t, own.Run("sync", "--yes"), "Sent 4 turns of 1 session")
	assert.Equal(t, []string{second.ID}, other.Found("merlin"))
	assert.Equal(t, "is up to date.\n", strings.SplitN(own.Run("sync"), " ", 2)[1])
}

func TestAServerCanKeepToPreviews(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Env: []string{"CHRONICLE_KEEP_MESSAGES=false"}})
	token, log := c.Token("ada"), wordy("kestrel")
	own := c.Laptop(token).Write(log)
	assert.NotContains(t, own.Run("sync", "--yes"), "sync --yes")
	assert.Contains(t, own.Run("sync"), "is up to date")
	assert.Len(t, prompts(c.Laptop(token), log.ID), 3)
	assert.Empty(t, c.Laptop(token).Found("kestrel"))
	assert.Equal(t, []string{log.ID}, own.Found("kestrel", "--local"))
}

func TestShowOpensAtATurn(t *testing.T) {
	log := logtest.New("acme/shop", "main").Turn("first", "one").Turn("second", "two").Turn("third", "three")
	laptop := cluster.NewLaptop(t).Write(log)
	assert.Regexp(t, `(?s)\n\nTurn 2 [^\n]*\n> second\n  two\n$`, laptop.Run("show", log.ID, "--turn", "2"))
	assert.Regexp(t, `(?s)\n\nTurn 2 [^\n]*\n  two\n$`, laptop.Run("show", log.ID, "--turn", "2", "--message", "2"))
	_, problem, _ := laptop.Try("show", log.ID, "--turn", "4")
	assert.Contains(t, problem, "the session has 3 turns")
}
