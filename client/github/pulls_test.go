package github

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/session/refs"
	"github.com/chronicle/chronicle/internal/testing/gittest"
)

func TestPullRequestsAreLookedUpAndCached(t *testing.T) {
	now := time.Date(2026, 3, 3, 12, 0, 0, 0, time.UTC)
	replies := map[string]string{
		"pulls/1":                `{"number":1,"state":"closed","title":"Round","merged_at":"2026-03-03T11:00:00Z","head":{"ref":"fix/round"}}`,
		"pulls acme:feat/gift":   `[{"number":2,"state":"open","draft":true,"title":"Gift","head":{"ref":"feat/gift","sha":"abc"}}]`,
		"pulls acme:reused":      `[{"number":3,"state":"closed","closed_at":"2026-01-01T00:00:00Z"}]`,
		"commits/abc/check-runs": `{"check_runs":[{"conclusion":"success"},{"conclusion":"failure"}]}`,
	}
	var asked atomic.Int32
	var hang atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		assert.Equal(t, "Bearer sesame", r.Header.Get("Authorization"))
		if hang.Load() {
			<-r.Context().Done()
		}
		reply, ok := replies[strings.TrimSpace(strings.TrimPrefix(r.URL.Path, "/api/v3/repos/acme/shop/")+" "+r.URL.Query().Get("head"))]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, reply)
	}))
	defer server.Close()
	lookup := Lookup{
		Settings: config.GitHub{URL: server.URL, Timeout: time.Minute}, Home: t.TempDir(), Now: func() time.Time { return now },
		Getenv: func(name string) string { return map[string]string{"GH_ENTERPRISE_TOKEN": "sesame"}[name] },
	}
	host := Host(lookup.Settings)
	session := func(id, branch string, mentions ...*chroniclev1.Ref) *chroniclev1.Session {
		return &chroniclev1.Session{Id: id, Repository: "acme/shop", RepositoryHost: host, Branch: branch, Refs: mentions, StartTime: timestamppb.New(now.Add(-2 * time.Hour))}
	}
	pull := func(number, host string) *chroniclev1.Ref {
		return &chroniclev1.Ref{Kind: refs.PullRequest, Value: number, Repository: "acme/shop", Host: host}
	}
	sessions := []*chroniclev1.Session{
		session("named", "main", pull("1", host), pull("404", host), pull("9", "elsewhere.example.com")), session("branch", "feat/gift"), session("old", "reused"),
	}
	check := func() error {
		found, err := lookup.PullRequests(t.Context(), sessions)
		got := map[string]string{}
		for id, list := range found {
			for _, ref := range list {
				got[id] += fmt.Sprint(ref.GetTitle(), " ", ref.GetState(), " ", ref.GetChecksFailing())
			}
		}
		assert.Equal(t, map[string]string{"named": "Round PULL_REQUEST_STATE_MERGED false", "branch": "Gift PULL_REQUEST_STATE_DRAFT true"}, got)
		return err
	}

	require.NoError(t, check())
	assert.EqualValues(t, 5, asked.Swap(0), "nothing is asked about another host's pull request")
	require.NoError(t, check())
	assert.Zero(t, asked.Load())

	now = now.Add(time.Hour)
	require.NoError(t, check())
	assert.EqualValues(t, 4, asked.Load(), "a merged pull request stays merged")

	now, lookup.Settings.Timeout = now.Add(time.Hour), 20*time.Millisecond
	hang.Store(true)
	assert.ErrorContains(t, check(), "did not answer")
}

func TestUpstreamIsAskedAboutAForksBranches(t *testing.T) {
	repo := gittest.New(t, t.TempDir())
	repo.Git("remote", "add", "upstream", "https://github.com/parent/shop")
	session := &chroniclev1.Session{Repository: "acme/shop", RepositoryHost: "github.com", Branch: "main", Cwd: repo.Dir, Refs: []*chroniclev1.Ref{
		{Kind: refs.Commit, Value: "9f3c2ab", Repository: "acme/shop", Made: true, Branch: "gift"},
	}}
	assert.Equal(t, []question{{repository: "acme/shop", branch: "gift"}, {repository: "parent/shop", branch: "gift", fork: "acme"}}, questions(session, "github.com"))
}
