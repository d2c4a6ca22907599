package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/gittest"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func TestACommitByHandReachesTheAccountAndAColleaguesBlame(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	token := c.Token("author", "--team", "pay")
	author, reader := c.Laptop(token), c.Laptop(c.Token("reader", "--team", "pay"))
	repo := gittest.New(t, filepath.Join(author.Home, "shop")).Write("gift.go", logtest.Code("gift"))
	log := logtest.In(repo.Dir, "main", time.Hour).Turn("hello", "Hi.").Turn("Add gift cards", "Done.").Create(repo.Path("gift.go"), logtest.Code("gift"))

	watch := author.Write(log).Command("watch")
	require.NoError(t, watch.Start())
	t.Cleanup(func() {
		_ = watch.Process.Kill()
		_ = watch.Wait()
	})
	says := func(text string) func() bool {
		return func() bool { return strings.Contains(string(cluster.Get(c.URL+"/v1/standup", token).Body), text) }
	}
	require.Eventually(t, says("uncommitted edits"), time.Minute, 200*time.Millisecond)
	sha := repo.Commit("Show gift card balances")
	require.Eventually(t, says(sha), time.Minute, 200*time.Millisecond)

	repo.Git("clone", "--quiet", ".", filepath.Join(reader.Home, "shop"))
	blamed := func() *chroniclev1.BlameSpan {
		found := &chroniclev1.Blame{}
		reader.JSON(found, "blame", "shop/gift.go:2", "--scope", "team")
		return found.GetSpans()[0]
	}
	assert.Nil(t, blamed().GetSession(), "it is private")
	author.Run("share", log.ID, "--with", "team:pay")
	span := blamed()
	assert.Equal(t, []any{log.ID, int32(1), "Add gift cards", true}, []any{span.GetSession().GetId(), span.GetTurnIndex(), span.GetPrompt(), span.GetThroughCommit()})
	assert.Contains(t, reader.Run("blame", "shop/gift.go", "--scope", "team"), "--owner author")
}
