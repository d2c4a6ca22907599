// Package storetest is the conformance suite that every store.Store must pass.
package storetest

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Run holds a store to the contract. Each test works under owners of its own, so they share the
// one store, which also shows that owners do not see each other.
func Run(t *testing.T, s store.Store) {
	for topic, tests := range map[string]map[string]func(*Fixture){
		"copies": copyTests, "merging": mergeTests, "outliving": outlivingTests, "removal": removalTests, "listing": listTests, "search": searchTests,
		"sharing": sharingTests, "erasure": erasureTests, "spans": spanTests, "recall": recallTests, "totals": totalTests,
	} {
		for name, test := range tests {
			t.Run(topic+"/"+name, func(t *testing.T) { test(New(t, s)) })
		}
	}
}

// A Fixture drives a store as one owner, and fails the test on any error.
type Fixture struct {
	*testing.T
	Store store.Store
	Owner string
}

// New returns a fixture with a new owner.
func New(t *testing.T, s store.Store) *Fixture {
	return &Fixture{T: t, Store: s, Owner: rand.Text()}
}

// Epoch is the time of a Turn at minute zero.
var Epoch = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return Epoch.Add(time.Duration(n) * time.Minute) }

// Turn returns a half-minute turn on acme/shop's main branch, so many minutes after Epoch.
func Turn(minutes int, prompt string, changes ...func(*chroniclev1.Turn)) *chroniclev1.Turn {
	turn := &chroniclev1.Turn{
		Time: timestamppb.New(minute(minutes)), EndTime: timestamppb.New(minute(minutes).Add(30 * time.Second)),
		Repository: "acme/shop", Branch: "main", Prompt: prompt, FilterVersion: "v1",
	}
	for _, change := range changes {
		change(turn)
	}
	turn.Hash = store.Digest(turn)
	return turn
}

// Log returns an upload of a whole log.
func Log(id string, turns ...*chroniclev1.Turn) *chroniclev1.Upload {
	c := &chroniclev1.Copy{
		Source: "log", Machine: "laptop", Fidelity: chroniclev1.Fidelity_FIDELITY_LOG, FilterVersion: "v1",
		Session: &chroniclev1.Session{Id: id, Agent: "copilot-cli"},
	}
	for _, turn := range turns {
		c.TurnHashes = append(c.TurnHashes, turn.GetHash())
		c.Session.EndTime, c.Session.Repository, c.Session.Branch = turn.GetEndTime(), turn.GetRepository(), turn.GetBranch()
	}
	return &chroniclev1.Upload{Copy: c, Turns: turns}
}

func from(source, machine string, fidelity chroniclev1.Fidelity, upload *chroniclev1.Upload) *chroniclev1.Upload {
	upload.Copy.Source, upload.Copy.Machine, upload.Copy.Fidelity = source, machine, fidelity
	return upload
}

func costing(input int64) func(*chroniclev1.Turn) {
	return func(t *chroniclev1.Turn) {
		t.Usage = &chroniclev1.Usage{InputTokens: &input}
		t.ModelCalls = []*chroniclev1.ModelCall{{Model: "model-x", Usage: t.GetUsage()}}
	}
}

func answering(response string) func(*chroniclev1.Turn) {
	return func(t *chroniclev1.Turn) { t.Response = response }
}

func on(repository, branch string) func(*chroniclev1.Turn) {
	return func(t *chroniclev1.Turn) { t.Repository, t.Branch = repository, branch }
}

func (f *Fixture) key(id string) store.Key { return store.Key{Owner: f.Owner, ID: id} }

func (f *Fixture) all() store.Filter { return store.Filter{Owner: f.Owner} }

func (f *Fixture) write(upload *chroniclev1.Upload) *store.Write {
	w, err := store.NewWrite(f.Owner, proto.CloneOf(upload))
	require.NoError(f, err)
	return w
}

// Put stores uploads in one batch, and returns the result of the last.
func (f *Fixture) Put(uploads ...*chroniclev1.Upload) *chroniclev1.UploadResult {
	f.Helper()
	var writes []*store.Write
	for _, upload := range uploads {
		writes = append(writes, f.write(upload))
	}
	results, err := f.Store.Put(f.Context(), writes, store.PutOptions{})
	require.NoError(f, err)
	require.Len(f, results, len(uploads))
	return results[len(results)-1]
}

// Delete removes a session and leaves a tombstone.
func (f *Fixture) Delete(id string) int {
	f.Helper()
	removed, err := f.Store.Remove(f.Context(), f.Owner, []string{id}, true)
	require.NoError(f, err)
	return removed
}

// Get returns a session and its turns.
func (f *Fixture) Get(id string) (*chroniclev1.Session, []*chroniclev1.Turn) {
	f.Helper()
	head, err := f.Store.Head(f.Context(), f.key(id))
	require.NoError(f, err)
	turns, err := f.Store.Turns(f.Context(), f.key(id), head.GetTurnHashes())
	require.NoError(f, err)
	require.Len(f, turns, int(head.GetSession().GetTurnCount()))
	return head.GetSession(), turns
}

// Prompts returns a session's prompts.
func (f *Fixture) Prompts(id string) (prompts []string) {
	f.Helper()
	_, turns := f.Get(id)
	for _, turn := range turns {
		prompts = append(prompts, turn.GetPrompt())
	}
	return prompts
}

// Listed returns the ids of the owner's sessions.
func (f *Fixture) Listed() []string { return f.listed(f.all()) }

func (f *Fixture) listed(filter store.Filter) (ids []string) {
	f.Helper()
	sessions, err := f.Store.Sessions(f.Context(), filter, nil, 100)
	require.NoError(f, err)
	for _, session := range sessions {
		ids = append(ids, session.GetId())
	}
	return ids
}

func (f *Fixture) scanned(filter store.Filter) (prompts []string) {
	f.Helper()
	require.NoError(f, f.Store.Scan(f.Context(), filter, nil, func(_ *chroniclev1.Session, turn *chroniclev1.Turn) bool {
		prompts = append(prompts, turn.GetPrompt())
		return true
	}))
	return prompts
}

func (f *Fixture) stats(filter store.Filter) *chroniclev1.GetStatsResponse {
	f.Helper()
	stats, err := f.Store.Stats(f.Context(), filter)
	require.NoError(f, err)
	return stats
}

func (f *Fixture) search(text string, filter store.Filter, offset, limit int) store.Ranking {
	f.Helper()
	q, err := query.Parse(text)
	require.NoError(f, err)
	ranking, err := f.Store.Search(f.Context(), q, filter, offset, limit)
	require.NoError(f, err, text)
	return ranking
}

// Found returns the ids of the sessions that a query finds, best first.
func (f *Fixture) Found(text string) []string { return idsOf(f.search(text, f.all(), 0, 100)) }

func idsOf(ranking store.Ranking) (ids []string) {
	for _, hit := range ranking.Hits {
		ids = append(ids, hit.Session.GetId())
	}
	return ids
}
