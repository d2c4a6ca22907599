package search

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/testing/modeltest"
)

// A retriever is a replica with an embedding model.
type retriever struct {
	*Service
	remote chroniclev1.RetrievalServiceClient
}

func (o *organisation) retriever(settings config.Embedding) retriever {
	o.embedding = settings
	replica := o.replica()
	return retriever{replica.Service, chroniclev1.NewRetrievalServiceClient(replica.conn)}
}

func (o *organisation) realRetriever() retriever {
	r := o.retriever(modeltest.Settings(o))
	_, err := r.index.CatchUp(o.Context(), "nobody", 0)
	modeltest.Require(o, err)
	return r
}

func (r retriever) retrieve(c client, topic, scope string) *chroniclev1.RetrieveResponse {
	return must(r.remote.Retrieve(c.ctx, &chroniclev1.RetrieveRequest{Topic: topic, Scope: scope}))
}

func (r retriever) related(c client, topic, scope string) (names []string) {
	for _, f := range r.retrieve(c, topic, scope).GetFindings() {
		names = append(names, nameOf(f.GetSession()))
	}
	return names
}

const (
	slowQuery = "This Postgres query takes 40 seconds, add an index to speed it up"
	footer    = "Change the footer colour to teal"
)

func TestRetrievalFollowsTheHistory(t *testing.T) {
	onBothStores(t, func(t *testing.T, o *organisation) {
		r, alice := o.realRetriever(), o.as("alice", member)
		alice.put(session("db", "acme/shop", footer, slowQuery), session("login", "acme/shop", "Login fails: the form rejects valid credentials"))
		require.Equal(t, []string{"alice/db"}, r.related(alice, "sluggish database", ""))
		require.Equal(t, slowQuery, r.retrieve(alice, "sluggish database", "").GetFindings()[0].GetTurn().GetPrompt())
		require.Equal(t, []string{"alice/login"}, r.related(alice, "unable to sign in", ""))
		require.Empty(t, r.related(alice, "beekeeping", ""))
		require.Empty(t, r.related(o.as("bob", admin), "sluggish database", "org"))

		// The changes go through another replica, so only the store can tell this one of them.
		elsewhere := o.replica().with(alice.token)
		elsewhere.put(session("db", "acme/shop", footer, "Thanks"))
		require.Empty(t, r.related(alice, "sluggish database", ""))
		must(elsewhere.RemoveSessions(elsewhere.ctx, &chroniclev1.RemoveSessionsRequest{Ids: []string{"login"}, Tombstone: true}))
		require.Empty(t, r.related(alice, "unable to sign in", ""))
		require.Equal(t, []string{"alice/db"}, r.related(alice, "page styling color", ""))
	})
}

func TestASharedSessionIsFoundByMeaningAlone(t *testing.T) {
	onBothStores(t, func(t *testing.T, o *organisation) {
		r, alice, bob := o.realRetriever(), o.as("alice", member), o.as("bob", member)
		alice.put(session("db", "acme/shop", slowQuery), session("menu", "acme/shop", footer), session("private", "acme/shop", slowQuery))
		alice.share("db", "org")
		alice.share("menu", "org")
		require.NoError(t, r.chores[embedTurns](t.Context()))

		const topic = "sluggish database"
		require.Empty(t, r.related(bob, topic, "personal"))
		require.Equal(t, []string{"alice/db"}, r.related(bob, topic, "org"))
		require.NotEmpty(t, must(alice.ListReads(alice.ctx, &chroniclev1.ListReadsRequest{})).GetEvents())
		must(alice.DeleteShares(alice.ctx, &chroniclev1.DeleteSharesRequest{SessionId: "db"}))
		require.Empty(t, r.related(bob, topic, "org"))
	})
}

func TestTheFirstQuestionIsAnsweredAsLaterOnesAre(t *testing.T) {
	o := onSQLite(t)
	r, alice := o.realRetriever(), o.as("alice", member)
	alice.put(session("db", "acme/shop", slowQuery), session("css", "acme/shop", footer))
	first := r.retrieve(alice, "sluggish database", "")
	require.Zero(t, first.GetBacklog())
	require.Zero(t, must(r.remote.EmbedTurns(alice.ctx, &chroniclev1.EmbedTurnsRequest{})).GetBacklog())
	later := r.retrieve(alice, "sluggish database", "")
	require.Len(t, later.GetFindings(), 1)
	require.InDelta(t, later.GetFindings()[0].GetScore(), first.GetFindings()[0].GetScore(), 0.01)
}

// A standIn is an embeddings endpoint that knows one meaning, and finds even unrelated texts very similar.
type standIn struct{ status, extra, texts atomic.Int32 }

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if status := s.status.Load(); status != 0 || r.URL.Path != "/v1/embeddings" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.Error(w, "no", int(max(status, http.StatusBadRequest)))
		return
	}
	var data []any
	for i, text := range request.Input {
		vector := append(make([]float32, 64+s.extra.Load()), 2)
		if vector[1+len(text)%63] = 1; strings.Contains(text, "Postgres") || strings.Contains(text, "database") {
			vector[0] = 2
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	s.texts.Add(int32(len(data)))
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

func TestEndpointReplacesTheModel(t *testing.T) {
	o, endpoint := onSQLite(t), &standIn{}
	server := httptest.NewServer(endpoint)
	defer server.Close()
	settings := config.Default().Embedding
	settings.URL, settings.Model = server.URL+"/v1", "first"
	r, alice := o.retriever(settings), o.as("alice", member)
	alice.put(session("db", "acme/shop", slowQuery), session("css", "acme/shop", footer))
	require.Equal(t, []string{"alice/db"}, r.related(alice, "database", ""))
	require.Empty(t, r.related(alice, "beekeeping", ""))

	alice.put(session("new", "acme/shop", "Vacuum the Postgres tables"))
	for cause, breakIt := range map[string]func(){
		"429 Too Many Requests":     func() { endpoint.status.Store(http.StatusTooManyRequests) },
		"500 Internal Server Error": func() { endpoint.status.Store(http.StatusInternalServerError) },
		"66 numbers in place of 65": func() { endpoint.extra.Store(1) },
	} {
		breakIt()
		found := r.retrieve(alice, "footer", "")
		require.True(t, found.GetKeywordsOnly())
		require.Contains(t, found.GetModelProblem(), cause)
		require.Len(t, found.GetFindings(), 1)
		require.Contains(t, refusal(r.remote.EmbedTurns(alice.ctx, &chroniclev1.EmbedTurnsRequest{})), cause)
		endpoint.status.Store(0)
		endpoint.extra.Store(0)
	}
	require.ElementsMatch(t, []string{"alice/db", "alice/new"}, r.related(alice, "database", ""))

	settings.Model = "second"
	second := o.retriever(settings)
	must(second.index.Embed(t.Context(), nil))
	endpoint.texts.Store(0)
	require.Zero(t, must(second.remote.EmbedTurns(alice.ctx, &chroniclev1.EmbedTurnsRequest{})).GetBacklog())
	require.EqualValues(t, 3, endpoint.texts.Load(), "a new model embeds every turn again")
}
