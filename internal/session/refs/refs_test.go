package refs

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestLinksAndTheirURLs(t *testing.T) {
	for text, want := range map[string][2]string{
		"see (https://github.com/acme/shop/pull/482/files).":     {"PR acme/shop#482", "https://github.com/acme/shop/pull/482"},
		"http://www.GitHub.com/acme/shop/issues/7":               {"issue acme/shop#7", "https://github.com/acme/shop/issues/7"},
		"https://api.github.com/repos/acme/shop/pulls/3":         {"PR acme/shop#3", "https://github.com/acme/shop/pull/3"},
		"https://gitlab.com/a/b/c/-/merge_requests/5":            {"PR a/b/c#5", "https://gitlab.com/a/b/c/-/merge_requests/5"},
		"https://dev.azure.com/org/proj/_git/pay/pullrequest/9":  {"PR org/proj/pay#9", "https://dev.azure.com/org/proj/_git/pay/pullrequest/9"},
		"https://u:p@git.example.com/acme/shop/commit/9F3C2AB01": {"commit 9f3c2ab", "https://git.example.com/acme/shop/commit/9f3c2ab01"},
	} {
		links := Links(text)
		require.Len(t, links, 1, text)
		assert.Equal(t, want, [2]string{Name(links[0], ""), URL(links[0])})
	}
	for _, text := range []string{"://", "x://", "https://github.com/acme/shop", "ftp://github.com/acme/shop/pull/1"} {
		assert.Empty(t, Links(text), text)
	}
	assert.Empty(t, URL(&chroniclev1.Ref{Kind: Issue, Host: "github.com", Repository: "a/b)[x](y", Value: "1"}))
}

func TestSetKeepsTheLatestSighting(t *testing.T) {
	const merged, open = chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED, chroniclev1.PullRequestState_PULL_REQUEST_STATE_OPEN
	at := func(seconds int64) *timestamppb.Timestamp { return &timestamppb.Timestamp{Seconds: seconds} }
	first := &chroniclev1.Ref{Kind: Issue, Repository: "acme/shop", Value: "7"}
	var s Set
	s.Add(first,
		&chroniclev1.Ref{Kind: PullRequest, Repository: "Acme/Shop", Value: "7", Title: "New", State: merged, StateTime: at(2)},
		&chroniclev1.Ref{Kind: PullRequest, Repository: "acme/shop", Value: "7", Title: "Old", State: open, StateTime: at(1), Made: true},
		&chroniclev1.Ref{Kind: Commit, Value: "9f3c2ab"}, &chroniclev1.Ref{Kind: Commit, Value: "9f3c2ab01"})

	require.Len(t, s.List(), 2)
	want := &chroniclev1.Ref{Kind: PullRequest, Repository: "acme/shop", Value: "7", Title: "New", State: merged, StateTime: at(2), Made: true}
	assert.True(t, proto.Equal(want, s.Get(first)), "got %v", s.Get(first))
	assert.Equal(t, "9f3c2ab01", s.List()[1].GetValue())
	assert.Equal(t, Issue, first.GetKind(), "the argument was changed")
}
