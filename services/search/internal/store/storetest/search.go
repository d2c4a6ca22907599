package storetest

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/index/snippet"
)

func busySession() *chroniclev1.Upload {
	upload := Log("a", Turn(0, "error-401 when status:500; don't call parseRetryAfter or max_wait on the GitHub API, see #31",
		answering("修复login错误 in the Café, migrating ledgers. Ещё ПРОВЕРКА. 결제를 수정 with oauth2 as of 77aa01bc9e"),
		on("acme/shop", "fix/otter-timeouts"), func(t *chroniclev1.Turn) {
			t.Files = []*chroniclev1.File{{Path: "internal/refund/handler.go", Edited: true}}
			t.Refs = []*chroniclev1.Ref{
				{Kind: chroniclev1.RefKind_REF_KIND_COMMIT, Value: "d41f7a9c03", Title: "Tame the yak"},
				{Kind: chroniclev1.RefKind_REF_KIND_PULL_REQUEST, Value: "482", Repository: "acme/shop"},
				{Kind: chroniclev1.RefKind_REF_KIND_ISSUE, Value: "77", Repository: "acme/billing"},
			}
			t.ToolCalls = []*chroniclev1.ToolCall{{Command: "make lighthouse", ErrorLine: "undefined: walrusFactory"}}
			t.Checkpoints = []*chroniclev1.Checkpoint{{Summary: "Chose the quokka strategy"}}
		}))
	upload.Copy.Session.Title = "Heron rescue"
	return upload
}

var searchTests = map[string]func(*Fixture){
	"finds what people type, and can show where": func(f *Fixture) {
		f.Put(busySession(), Log("b", Turn(9, "write notes of 483 words at most", func(t *chroniclev1.Turn) {
			t.Files = []*chroniclev1.File{{Path: "docs/handler.go"}}
		})))
		for _, text := range []string{
			"error-401", "status:500", "don't", "don’t", "DONT", "parseRetryAfter", "parseretryafter", "retry", "RetryAfter", "retry_after",
			"maxWait", "github", `"the github api"`, "“migrating ledgers”", "migrate ledger", "oauth", "cafe", "CAFÉ", "cafe\u0301",
			"错误", "错", "修复login错误", "login", "проверка", "еще", "결제", "heron", "quokka", "yak", "walrusFactory", "lighthouse",
			"refund/handler.go", `internal\refund\handler.go`, "./internal/refund/handler.go:42", "/src/shop/internal/refund/handler.go",
			`C:\src\shop\Internal\Refund\handler.go`, "fix/otter-timeouts",
			"#482", "482", "PR 482", "pr#482", "PR #482", "PR-482", "pull request 482", "pull/482", "MR !482", "GH-482", "acme/shop#482", "Shop#482",
			"https://github.com/acme/shop/pull/482/files", "github.com/acme/shop/pull/482", "issue 77", "acme/billing#77", "#31", "issue 31",
			"d41f7a9", "D41F7A9C", "commit d41f7a9", "d41f7a9c03" + strings.Repeat("e", 30), "acme/shop@d41f7a9", "77aa01b",
			"https://github.com/acme/shop/commit/d41f7a9c03",
		} {
			ranking := f.search(text, f.all(), 0, 10)
			if assert.Equal(f, []string{"a"}, idsOf(ranking), text) && assert.False(f, ranking.Partial, text) {
				q, _ := query.Parse(text)
				assert.NotEmpty(f, snippet.Matches(q, ranking.Hits[0].Session, ranking.Hits[0].Turns), text)
			}
		}
		for _, text := range []string{
			`"ledgers migrating"`, "xylophone", "#483", "issue 482", "acme/web#482", "误错", `"lighthouse fix"`, `"31 修复"`, "d41f7a8",
		} {
			assert.Empty(f, f.Found(text), text)
		}
	},
	"a query is never engine syntax": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "drop the table and near it")))
		for text, found := range map[string]bool{
			`"unclosed`: false, "AND (": true, "NEAR(": true, "tab*": false, "col:^x": false, "'; DROP TABLE": true, `{"match_all":{}}`: false, "-table": true,
		} {
			assert.Equal(f, found, len(f.Found(text)) == 1, text)
		}
	},
	"all the words means anywhere in the session": func(f *Fixture) {
		f.Put(Log("both", Turn(0, "feed the lemur"), Turn(1, "nothing"), Turn(2, "and the gecko")), Log("one", Turn(5, "lemur lemur lemur")))
		ranking := f.search("lemur gecko", f.all(), 0, 10)
		require.Equal(f, []string{"both"}, idsOf(ranking))
		assert.False(f, ranking.Partial)
		require.Len(f, ranking.Hits[0].Turns, 2)
		assert.ElementsMatch(f, []int32{0, 2}, []int32{ranking.Hits[0].Turns[0].GetIndex(), ranking.Hits[0].Turns[1].GetIndex()})
		assert.Empty(f, f.Found(`"lemur nothing"`), "a phrase stays within a turn")
	},
	"partial matches come only when nothing has it all": func(f *Fixture) {
		f.Put(Log("two", Turn(0, "feed the lemur and the gecko")), Log("one", Turn(5, "lemur lemur lemur")), Log("none", Turn(6, "blue whale")))
		ranking := f.search(`lemur gecko "whale blue"`, f.all(), 0, 10)
		assert.Equal(f, []string{"two", "one"}, idsOf(ranking))
		assert.True(f, ranking.Partial)
		assert.EqualValues(f, 0b011, ranking.Hits[0].Clauses)
	},
	"relevance ranks, and recency breaks ties": func(f *Fixture) {
		f.Put(
			Log("asked", Turn(0, "tune the theremin", answering("I will look at the old amplifier"))),
			Log("mentioned", Turn(8, "tune the amplifier", answering("I will look at the old theremin"))),
			Log("mentioned-before", Turn(4, "tune the amplifier", answering("I will look at the old theremin"))),
		)
		assert.Equal(f, []string{"asked", "mentioned", "mentioned-before"}, f.Found("theremin"))
	},
	"words together beat words apart": func(f *Fixture) {
		f.Put(Log("together", Turn(0, "the rate limit is wrong")), Log("apart", Turn(5, "the rate is too wrong"), Turn(6, "the limit is too wrong")))
		assert.Equal(f, []string{"together", "apart"}, f.Found("rate limit"))
	},
	"turns that only call Chronicle are not found": func(f *Fixture) {
		upload := Log("a", Turn(0, "search for orrery", func(t *chroniclev1.Turn) { t.ChronicleOnly = true }), Turn(1, "oil it"))
		upload.Copy.Session.Title = "Clockwork"
		f.Put(upload)
		assert.Empty(f, f.Found("orrery"))
		assert.Equal(f, []string{"a"}, f.Found("clockwork"))
	},
	"a new title replaces the old": func(f *Fixture) {
		upload := busySession()
		f.Put(upload)
		upload.Copy.Session.Title, upload.Turns = "Stork rescue", nil
		f.Put(upload)
		assert.Empty(f, f.Found("heron"))
		assert.Equal(f, []string{"a"}, f.Found("stork"))
	},
	"pages cover every hit once": func(f *Fixture) {
		var uploads []*chroniclev1.Upload
		for i := range 25 {
			uploads = append(uploads, Log(fmt.Sprint("s", i), Turn(i, "the same chore")))
		}
		f.Put(uploads...)
		var ids []string
		for offset := 0; offset <= 30; offset += 10 {
			ranking := f.search("same chore", f.all(), offset, 10)
			assert.Equal(f, 25, ranking.Total)
			ids = append(ids, idsOf(ranking)...)
		}
		assert.Equal(f, f.Listed(), ids)
	},
}
