package search

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

// bulky is a session of five turns, two of which fill a page.
func bulky(id string) *chroniclev1.Upload {
	var turns []*chroniclev1.Turn
	for i := range 5 {
		turns = append(turns, storetest.Turn(i, fmt.Sprint("part ", i), func(t *chroniclev1.Turn) { t.Mode = strings.Repeat("x", limits.PageBytes/2) }))
	}
	return storetest.Log(id, turns...)
}

func TestPagesCoverEverythingOnce(t *testing.T) {
	c := onSQLite(t).as("alice", member)
	c.put(session("a", "", "chore"), session("b", "", "chore"), session("c", "", "chore"), bulky("d"))
	for name, test := range map[string]struct {
		page  func(token string) (items []string, next string)
		pages [][]string
	}{
		"Search": {func(token string) (items []string, next string) {
			reply := must(c.Search(c.ctx, &chroniclev1.SearchRequest{Query: "chore", Limit: 2, PageToken: token}))
			for _, hit := range reply.GetHits() {
				items = append(items, hit.GetSession().GetId())
			}
			return items, reply.GetNextPageToken()
		}, [][]string{{"a", "b"}, {"c"}}},
		"ListSessions": {func(token string) (items []string, next string) {
			reply := must(c.ListSessions(c.ctx, &chroniclev1.ListSessionsRequest{Limit: 2, PageToken: token}))
			for _, s := range reply.GetSessions() {
				items = append(items, s.GetId())
			}
			return items, reply.GetNextPageToken()
		}, [][]string{{"d", "a"}, {"b", "c"}}},
		"GetSession": {func(token string) (items []string, next string) {
			reply := must(c.GetSession(c.ctx, &chroniclev1.GetSessionRequest{Id: "d", PageToken: token}))
			for _, turn := range reply.GetTurns() {
				items = append(items, fmt.Sprint(turn.GetIndex()))
			}
			return items, reply.GetNextPageToken()
		}, [][]string{{"0", "1"}, {"2", "3"}, {"4"}}},
		"ListTurns": {func(token string) (items []string, next string) {
			reply := must(c.ListTurns(c.ctx, &chroniclev1.ListTurnsRequest{PageToken: token}))
			for _, s := range reply.GetSessions() {
				for _, turn := range s.GetTurns() {
					items = append(items, fmt.Sprint(s.GetSession().GetId(), turn.GetIndex()))
				}
			}
			return items, reply.GetNextPageToken()
		}, [][]string{{"a0", "b0", "c0", "d0", "d1"}, {"d2", "d3"}, {"d4"}}},
	} {
		var pages [][]string
		for token := ""; len(pages) == 0 || token != ""; {
			var items []string
			items, token = test.page(token)
			pages = append(pages, items)
		}
		assert.Equal(t, test.pages, pages, name)
	}
}

func TestIDPrefixes(t *testing.T) {
	c := onSQLite(t).as("alice", member)
	c.put(session("abc", "", "x"), session("abcd", "", "x"), session("abx9", "", "x"))
	get := func(id string) (*chroniclev1.GetSessionResponse, error) {
		return c.GetSession(c.ctx, &chroniclev1.GetSessionRequest{Id: id})
	}
	for prefix, id := range map[string]string{"abc": "abc", "abx": "abx9", "ABX": "abx9"} {
		assert.Equal(t, id, must(get(prefix)).GetSession().GetId())
	}
	assert.Contains(t, refusal(get("ab")), "abc, abcd, abx9")
	assert.Equal(t, codes.NotFound, code(get("b")))
}

func TestFiltersAsPeopleTypeThem(t *testing.T) {
	c := onSQLite(t).as("alice", member)
	c.put(session("a", "Acme/Shop", "x"), session("b", "acme/web", "x"))
	for request, want := range map[*chroniclev1.GetStatsRequest]int32{
		{Repo: " SHOP/ "}: 1, {Repo: "acme/shop"}: 1, {Repo: "acme"}: 0, {Branch: " main "}: 2, {Agent: "Copilot-CLI"}: 2, {Agent: "vscode"}: 0,
		{Since: "yesterday"}: 2, {Since: "12h"}: 0, {Until: "2026-03-02"}: 0, {Since: "2026-03-02", Tz: "-10:00"}: 0, {Scope: " Org "}: 2,
	} {
		assert.Equal(t, want, must(c.GetStats(c.ctx, request)).GetSessionCount(), "%v", request)
	}
	for request, fault := range map[*chroniclev1.SearchRequest]string{
		{Query: "x", Since: "soon"}: "since", {Query: "x", Tz: "Mars/Base"}: "time zone", {Query: "x", Scope: "all"}: "scope",
		{Query: "x", PageToken: "?"}: "page_token", {Query: "x", Limit: 101}: "limit", {Query: "?!"}: "no letters",
	} {
		_, err := c.Search(c.ctx, request)
		require.Equal(t, codes.InvalidArgument, code(0, err), "%v", request)
		assert.ErrorContains(t, err, fault)
	}
}

func TestASessionIsReadFromAnyTurn(t *testing.T) {
	ann := onSQLite(t).as("ann", member)
	ann.put(session("s", "acme/shop", "zero", "one", "two", "three"))
	request := &chroniclev1.GetSessionRequest{Id: "s", StartIndex: 1, Limit: 2}
	read := func() (turns []string) {
		page := must(ann.GetSession(ann.ctx, request))
		for _, turn := range page.GetTurns() {
			turns = append(turns, fmt.Sprint(turn.GetIndex(), " ", turn.GetPrompt()))
		}
		request.PageToken = page.GetNextPageToken()
		return turns
	}
	assert.Equal(t, []string{"1 one", "2 two"}, read())
	assert.Equal(t, []string{"3 three"}, read(), "the page token overrides the start")
	request.StartIndex = 9
	assert.Empty(t, read())
	request.StartIndex = -1
	assert.Equal(t, codes.InvalidArgument, code(ann.GetSession(ann.ctx, request)))
}

func TestListTurnsGivesMessagesOnlyIfAsked(t *testing.T) {
	c, upload := onSQLite(t).as("alice", member), session("a", "", "chore")
	upload.Turns[0].Messages = []*chroniclev1.Message{{Text: "chore"}}
	c.put(upload)
	for asked, want := range map[bool]int{false: 0, true: 1} {
		reply := must(c.ListTurns(c.ctx, &chroniclev1.ListTurnsRequest{WithMessages: asked}))
		assert.Len(t, reply.GetSessions()[0].GetTurns()[0].GetMessages(), want)
	}
}
