package search

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"pgregory.net/rapid"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// A world is the plainest statement of who may see what.
type world struct {
	// repositories has those of each live session, by owner/id.
	repositories map[string][]string
	deleted      map[string]bool
	// shares has "owner/id audience" and "owner/repository audience".
	shares map[string]bool
}

func (w world) visible(reader string, teams []string, scope string) (names []string) {
	var audiences []string
	for _, team := range teams {
		audiences = append(audiences, "team:"+team)
	}
	audiences = map[string][]string{"team": audiences, "org": append(audiences, "org")}[scope]
	for name, repositories := range w.repositories {
		owner, _, _ := strings.Cut(name, "/")
		if owner == reader || slices.ContainsFunc(audiences, func(audience string) bool {
			return w.shares[name+" "+audience] || len(repositories) == 1 && w.shares[owner+"/"+repositories[0]+" "+audience]
		}) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (w world) unshare(name string) {
	maps.DeleteFunc(w.shares, func(share string, _ bool) bool { return strings.HasPrefix(share, name+" ") })
}

func TestVisibilityFollowsTheModel(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	for name, runs := range map[string]string{"SQLite": "25", "Elasticsearch": "3"} {
		t.Run(name, func(t *testing.T) {
			require.NoError(t, flag.Set("rapid.checks", runs))
			o := engines[name](t)
			other, run := o.replica(), 0
			rapid.Check(t, func(t *rapid.T) {
				run++
				checkVisibility(t, o, other, fmt.Sprint("run", run))
			})
		})
	}
}

// checkVisibility writes through one replica and reads through another. Runs share the store, so
// each has its own users and branch.
func checkVisibility(t *rapid.T, writer, reader *organisation, run string) {
	teams := map[string][]string{run + "ann": {"a"}, run + "bo": {"a", "b"}, run + "root": nil}
	users := slices.Sorted(maps.Keys(teams))
	w := world{map[string][]string{}, map[string]bool{}, map[string]bool{}}
	writers, readers := map[string]client{}, map[string]client{}
	for _, user := range users {
		writers[user] = writer.as(user, admin, teams[user]...)
		readers[user] = reader.with(writers[user].token)
	}
	pick := func(label string, among ...string) string { return rapid.SampledFrom(among).Draw(t, label) }
	// reports stands for a cache of reports, which is keyed on the fingerprint.
	reports := map[uint64][]string{}

	for range 25 {
		owner, id, repository := pick("owner", users[:2]...), pick("id", "x", "y"), pick("repository", "acme/shop", "acme/web")
		c, name := writers[owner], owner+"/"+id
		audience := pick("audience", "org", "team:"+teams[owner][len(teams[owner])-1], "team:a")
		switch action := pick("action", "put", "share", "share repository", "put", "share", "unshare", "unshare repository", "roam", "withdraw", "delete"); action {
		case "put", "roam":
			upload, repositories := session(id, repository, "chore"), []string{repository}
			if action == "roam" {
				upload.Turns, repositories = append(upload.Turns, session(id, "acme/hr", "x", "chore").Turns[1]), append(repositories, "acme/hr")
				upload.Copy.TurnHashes = append(upload.Copy.TurnHashes, upload.Turns[1].GetHash())
			}
			for _, turn := range upload.GetTurns() {
				turn.Branch = run
			}
			if c.put(upload); !w.deleted[name] {
				if slices.Contains(w.repositories[name], "acme/hr") { // a turn outlives its log
					repositories = append(repositories, "acme/hr")
				}
				w.repositories[name] = repositories
			}
		case "share":
			_, err := c.CreateShare(c.ctx, &chroniclev1.CreateShareRequest{SessionId: id, Audience: audience})
			require.Equal(t, w.repositories[name] != nil, err == nil)
			w.shares[name+" "+audience] = err == nil
		case "share repository":
			must(c.CreateShare(c.ctx, &chroniclev1.CreateShareRequest{Repository: repository, Audience: audience}))
			w.shares[owner+"/"+repository+" "+audience] = true
		case "unshare":
			require.Equal(t, w.repositories[name] != nil, code(c.DeleteShares(c.ctx, &chroniclev1.DeleteSharesRequest{SessionId: id, Audience: audience})) == codes.OK)
			delete(w.shares, name+" "+audience)
		case "unshare repository":
			must(c.DeleteShares(c.ctx, &chroniclev1.DeleteSharesRequest{Repository: repository}))
			w.unshare(owner + "/" + repository)
		default:
			must(c.RemoveSessions(c.ctx, &chroniclev1.RemoveSessionsRequest{Ids: []string{id}, Tombstone: action == "delete"}))
			w.deleted[name] = w.deleted[name] || action == "delete"
			delete(w.repositories, name)
			w.unshare(name)
		}

		user, scope := pick("reader", users...), pick("scope", "org", "team", "personal")
		r, want := readers[user], w.visible(user, teams[user], scope)
		var found, listed, reported []string
		search := must(r.Search(r.ctx, &chroniclev1.SearchRequest{Query: "chore", Scope: scope, Branch: run}))
		for _, hit := range search.GetHits() {
			found = append(found, nameOf(hit.GetSession()))
		}
		for _, s := range must(r.ListSessions(r.ctx, &chroniclev1.ListSessionsRequest{Scope: scope, Branch: run})).GetSessions() {
			listed = append(listed, nameOf(s))
		}
		for _, s := range must(r.ListTurns(r.ctx, &chroniclev1.ListTurnsRequest{Scope: scope, Branch: run})).GetSessions() {
			reported = append(reported, nameOf(s.GetSession()))
		}
		stats := must(r.GetStats(r.ctx, &chroniclev1.GetStatsRequest{Scope: scope, Branch: run}))
		if _, cached := reports[stats.GetFingerprint()]; !cached {
			reports[stats.GetFingerprint()] = reported
		}
		for _, seen := range [][]string{found, listed, reported, reports[stats.GetFingerprint()]} {
			require.ElementsMatch(t, want, seen)
		}
		require.Len(t, want, int(stats.GetSessionCount()))
		require.Len(t, want, int(search.GetTotal()))
		shown := code(r.GetSession(r.ctx, &chroniclev1.GetSessionRequest{Owner: owner, Id: id}))
		require.Equal(t, slices.Contains(w.visible(user, teams[user], "org"), name), shown == codes.OK, shown)
	}
}
