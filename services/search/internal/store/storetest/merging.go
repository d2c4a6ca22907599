package storetest

import (
	"math/rand/v2"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func indexOf(id string, turns ...*chroniclev1.Turn) *chroniclev1.Upload {
	return from("index", "laptop", chroniclev1.Fidelity_FIDELITY_INDEX, Log(id, turns...))
}

func sighting(id, machine string, state chroniclev1.PullRequestState, at time.Time) *chroniclev1.Upload {
	upload := from("github", machine, chroniclev1.Fidelity_FIDELITY_ANNOTATION, Log(id))
	upload.Copy.Session.Refs = []*chroniclev1.Ref{{
		Kind: chroniclev1.RefKind_REF_KIND_PULL_REQUEST, Value: "482", Repository: "acme/shop",
		Title: "Bank the rounding", State: state, StateTime: timestamppb.New(at),
	}}
	return upload
}

var mergeTests = map[string]func(*Fixture){
	"the richest copy fixes a turn, and others add fields and further turns": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "one"), Turn(2, "two", answering("from the log"))))
		index := indexOf("a", Turn(0, "one", answering("a walrus")), Turn(1, "rewound"), Turn(2, "two", answering("from the index")), Turn(9, "later"))
		index.Copy.Session.Repository, index.Copy.Session.Cwd = "acme/other", "/src/shop"
		f.Put(index)

		session, turns := f.Get("a")
		assert.Equal(f, []string{"one", "two", "later"}, f.scanned(f.all()))
		assert.Equal(f, "a walrus", turns[0].GetResponse())
		assert.Equal(f, "from the log", turns[1].GetResponse())
		assert.Equal(f, "acme/shop", session.GetRepository())
		assert.Equal(f, "/src/shop", session.GetCwd())
		assert.Equal(f, []string{"a"}, f.Found("walrus"))
		assert.Empty(f, f.Found("rewound"))
	},
	"a turn outside any repository takes none from another copy": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "one"), Turn(1, "two", on("", ""))), indexOf("a", Turn(0, "one"), Turn(1, "two")))
		_, turns := f.Get("a")
		assert.Empty(f, turns[1].GetRepository())
	},
	"a poorer source adds no turn for what happened within another": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "one", until(5), costing(10))), indexOf("a", Turn(0, "one", costing(4)), Turn(2, "a subagent's task", costing(6))))
		f.assertHas(10, "one")
	},
	"usage is never added across copies": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "one", costing(100)), Turn(1, "two")))
		f.Put(indexOf("a", Turn(0, "one", costing(90)), Turn(1, "two", costing(7))))
		session, _ := f.Get("a")
		assert.EqualValues(f, 107, session.GetUsage().GetInputTokens())
	},
	"a copy's own turns stay readable": func(f *Fixture) {
		own := Turn(0, "one")
		f.Put(Log("a", own), indexOf("a", Turn(0, "one", answering("filled in"))))
		turns, err := f.Store.Turns(f.Context(), f.key("a"), []uint64{own.GetHash()})
		require.NoError(f, err)
		assert.True(f, len(turns) == 1 && proto.Equal(own, turns[0]))
	},
	"another copy can say where the work was": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "one", on("", "")), Turn(1, "two", on("", ""))), indexOf("a", Turn(0, "one", on("acme/web", "feat/x"))))
		filter := f.all()
		filter.Branch = "feat/x"
		assert.Equal(f, []string{"one", "two"}, f.scanned(filter))
	},
	"the latest sighting of a pull request wins": func(f *Fixture) {
		f.Put(sighting("a", "desk", chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED, minute(60)))
		assert.Empty(f, f.Listed(), "a session with no turns is invisible")
		f.Put(Log("a", Turn(0, "one")), sighting("a", "laptop", chroniclev1.PullRequestState_PULL_REQUEST_STATE_OPEN, minute(30)))
		session, _ := f.Get("a")
		require.Len(f, session.GetRefs(), 1)
		assert.Equal(f, chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED, session.GetRefs()[0].GetState())
		assert.Equal(f, []string{"a"}, f.Found("#482 rounding"))
	},
	"the order of arrival does not matter": func(f *Fixture) {
		uploads := []*chroniclev1.Upload{
			Log("a", Turn(0, "one"), Turn(2, "two", costing(5))),
			from("log", "desk", chroniclev1.Fidelity_FIDELITY_LOG, Log("a", Turn(0, "one", answering("yes")))),
			indexOf("a", Turn(0, "one", costing(3)), Turn(2, "two", answering("no")), Turn(7, "three")),
			from("spans", "server", chroniclev1.Fidelity_FIDELITY_TELEMETRY, Log("a", Turn(0, "", costing(4)), Turn(5, "", costing(9)))),
			sighting("a", "laptop", chroniclev1.PullRequestState_PULL_REQUEST_STATE_OPEN, minute(30)),
		}
		random := rand.New(rand.NewPCG(1, 2))
		var want *chroniclev1.SessionTurns
		for range 6 {
			random.Shuffle(len(uploads), func(i, j int) { uploads[i], uploads[j] = uploads[j], uploads[i] })
			owner := New(f.T, f.Store)
			for _, upload := range uploads {
				owner.Put(upload)
			}
			got := &chroniclev1.SessionTurns{}
			got.Session, got.Turns = owner.Get("a")
			got.Session.Owner = ""
			if want == nil {
				want = got
			}
			require.True(f, proto.Equal(want, got), "got %v\nwant %v", got, want)
			require.Equal(f, []string{"one", "two", "", "three"}, owner.scanned(owner.all()))
		}
		assert.EqualValues(f, 4+5+9, want.GetSession().GetUsage().GetInputTokens())
	},
}
