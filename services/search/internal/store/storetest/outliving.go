package storetest

import (
	"fmt"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
)

func onMachine(machine string, upload *chroniclev1.Upload) *chroniclev1.Upload {
	return from("log", machine, chroniclev1.Fidelity_FIDELITY_LOG, upload)
}

func inFile(log string, upload *chroniclev1.Upload) *chroniclev1.Upload {
	upload.Copy.Log = log
	return upload
}

func readBy(version int32, upload *chroniclev1.Upload) *chroniclev1.Upload {
	upload.Copy.ReaderVersion = version
	return upload
}

func until(minutes int) func(*chroniclev1.Turn) {
	return func(t *chroniclev1.Turn) { t.EndTime = timestamppb.New(minute(minutes)) }
}

func withBasis(basis chroniclev1.UsageBasis) func(*chroniclev1.Turn) {
	return func(t *chroniclev1.Turn) { t.ModelCalls[0].Basis = basis }
}

// assertHas checks a session's conversation, and its cost both as shown and as reports add it up.
func (f *Fixture) assertHas(tokens int64, prompts ...string) {
	f.Helper()
	session, _ := f.Get("a")
	assert.Equal(f, prompts, f.Prompts("a"))
	assert.Equal(f, tokens, session.GetUsage().GetInputTokens())
	var reported int64
	require.NoError(f, f.Store.Scan(f.Context(), f.all(), nil, func(_ *chroniclev1.Session, turn *chroniclev1.Turn) bool {
		for _, call := range turn.GetModelCalls() {
			reported += call.GetUsage().GetInputTokens()
		}
		return true
	}))
	assert.Equal(f, tokens, reported)
}

func one() *chroniclev1.Turn   { return Turn(0, "one", costing(1)) }
func two() *chroniclev1.Turn   { return Turn(10, "two", costing(10)) }
func three() *chroniclev1.Turn { return Turn(20, "three", costing(100)) }

var outlivingTests = map[string]func(*Fixture){
	"a log that is cut short removes nothing": func(f *Fixture) {
		f.Put(Log("a", one(), two()), Log("a", one()))
		f.assertHas(11, "one", "two")
		f.Put(Log("a", one(), Turn(10, "two", until(10))), Log("a"))
		f.assertHas(11, "one", "two")
		f.Put(Log("a", one(), Turn(10, "two", until(10)), three()))
		f.assertHas(111, "one", "two", "three")
	},
	"a log that starts elsewhere adds to the history": func(f *Fixture) {
		f.Put(Log("a", one(), two()), Log("a", Turn(20, "two", costing(100))))
		f.assertHas(111, "one", "two", "two")
		f.Put(Log("a", Turn(-10, "on a slow clock")))
		f.assertHas(111, "on a slow clock", "one", "two", "two")
		f.Put(Log("a", Turn(-10, "on a slow clock"), Turn(-9, "and on")))
		f.Put(Log("a", one(), two(), Turn(30, "the first file is back")))
		f.assertHas(111, "on a slow clock", "and on", "one", "two", "two", "the first file is back")
	},
	"a turn that grows is replaced": func(f *Fixture) {
		f.Put(Log("a", Turn(0, "one", until(0))), Log("a", one()), Log("a", Turn(0, "one", until(5), costing(7)), two()))
		f.assertHas(17, "one", "two")
	},
	"a rewind takes turns out of the conversation, and leaves their cost": func(f *Fixture) {
		f.Put(Log("a", one(), two()), onMachine("desk", Log("a", one(), two())), indexOf("a", one(), two()))
		for range 2 {
			f.Put(Log("a", one(), three()))
			f.assertHas(111, "one", "three")
			assert.Empty(f, f.Found("two"))
		}
		f.Put(Log("a", one(), two()))
		f.assertHas(111, "one", "three")
		f.Put(Log("a", one(), Turn(5, "on a slow clock")))
		f.assertHas(111, "one", "on a slow clock")
	},
	"a rewound turn stays if another machine went on from it": func(f *Fixture) {
		f.Put(Log("a", one(), two()), Log("a", one(), three()), onMachine("desk", Log("a", one(), two(), Turn(15, "on the desk"))))
		f.assertHas(111, "one", "two", "on the desk", "three")
	},
	"the cost of a rewound turn goes to one that reports count": func(f *Fixture) {
		inherited := Turn(9, "inherited", func(t *chroniclev1.Turn) { t.Inherited = true })
		f.Put(Log("a", inherited, two()), Log("a", inherited, three()))
		f.assertHas(110, "inherited", "three")
	},
	"a running total that is recorded after a rewind has its cost already": func(f *Fixture) {
		spread := withBasis(chroniclev1.UsageBasis_USAGE_BASIS_SPREAD)
		f.Put(Log("a", Turn(0, "one", costing(50), spread), Turn(10, "two", costing(50), spread)))
		f.Put(Log("a", Turn(0, "one"), Turn(20, "three")))
		f.assertHas(100, "one", "three")
		f.Put(Log("a", Turn(0, "one", costing(60), spread), Turn(20, "three", costing(60), spread)))
		f.assertHas(120, "one", "three")
	},
	"a log can say that it takes back turns of another": func(f *Fixture) {
		next := inFile("y", Log("a", three()))
		next.Copy.Rewind = &chroniclev1.Rewind{StartTime: timestamppb.New(minute(10)), EndTime: timestamppb.New(minute(20))}
		f.Put(next, inFile("x", Log("a", one(), two())))
		f.assertHas(111, "one", "three")
	},
	"two machines that go on from one start keep both ways": func(f *Fixture) {
		f.Put(Log("a", one(), two()), onMachine("desk", Log("a", one(), Turn(10, "at the same instant", costing(1000)), three())))
		f.assertHas(1111, "one", "at the same instant", "two", "three")
	},
	"a clock that runs ahead hides nothing": func(f *Fixture) {
		f.Put(onMachine("desk", Log("a", one(), Turn(9000, "ahead"))), Log("a", one(), two(), three()))
		f.assertHas(111, "one", "two", "three", "ahead")
	},
	"of two machines' versions of a turn, the one that goes further leads": func(f *Fixture) {
		f.Put(Log("a", one()), onMachine("desk", Log("a", Turn(0, "one", until(0), costing(0)), two())))
		f.assertHas(11, "one", "two")
	},
	"two files of one session are two copies, and one of them takes over a copy that names none": func(f *Fixture) {
		f.Put(Log("a", one()))
		for range 2 {
			f.Put(inFile("x", Log("a", one(), two())), inFile("y", Log("a", one(), three())))
		}
		f.assertHas(111, "one", "two", "three")
		head, err := f.Store.Head(f.Context(), f.key("a"))
		require.NoError(f, err)
		assert.Len(f, head.GetCopies(), 2)
	},
	"a newer reader may reword and join turns": func(f *Fixture) {
		f.Put(readBy(1, Log("a", one(), two(), three())))
		f.Put(readBy(2, Log("a", Turn(0, "reworded", until(11), costing(11)), three())), readBy(1, Log("a", one(), two(), three())))
		f.assertHas(111, "reworded", "three")
	},
	"a prompt whose line is damaged later stays, and is paid for once": func(f *Fixture) {
		f.Put(Log("a", one(), two(), three()), Log("a", Turn(0, "one", until(11), costing(11)), three()))
		f.assertHas(111, "one", "two", "three")
	},
	"a log with no times of its own is not stored again when its file's changes": func(f *Fixture) {
		for i, prompts := range [][]string{{"one"}, {"one", "two"}, {"one", "two", "one"}} {
			var turns []*chroniclev1.Turn
			for n, prompt := range prompts {
				turns = append(turns, Turn(i, prompt, until(i), costing(int64(n+1))))
			}
			upload := Log("a", turns...)
			upload.Copy.Session.StartTime = upload.GetCopy().GetSession().GetEndTime()
			f.Put(upload)
		}
		f.assertHas(6, "one", "two", "one")
	},
	"any number of machines can have a session": func(f *Fixture) {
		var uploads []*chroniclev1.Upload
		prompts := []string{"one"}
		for i := 1; i <= limits.SessionCopies+3; i++ {
			prompts = append(prompts, fmt.Sprint("run ", i))
			uploads = append(uploads, onMachine(fmt.Sprint("m", i), Log("a", one(), Turn(i, prompts[i], costing(10)))))
		}
		require.Equal(f, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED, f.Put(uploads...).GetOutcome())
		f.Put(onMachine("m1", Log("a", one(), Turn(1, "run 1", costing(10)), Turn(99, "back again"))))
		f.assertHas(int64(1+10*len(uploads)), append(prompts, "back again")...)
		head, err := f.Store.Head(f.Context(), f.key("a"))
		require.NoError(f, err)
		assert.Len(f, head.GetCopies(), limits.SessionCopies)
	},
	"a repository or folder is never forgotten": func(f *Fixture) {
		before := Log("a", Turn(0, "one", on("acme/secret", "main")))
		before.Copy.Folders = []string{"/home/ann/personal"}
		f.Put(before, Log("a", Turn(0, "one", on("", ""))))
		head, err := f.Store.Head(f.Context(), f.key("a"))
		require.NoError(f, err)
		assert.Equal(f, []string{"acme/secret"}, head.GetCopies()[0].GetCopy().GetRepositories())
		assert.Equal(f, []string{"/home/ann/personal"}, head.GetCopies()[0].GetCopy().GetFolders())
	},
	"a folder stands in for a repository in a filter, and not in a share": func(f *Fixture) {
		upload := Log("a", Turn(0, "one", on("", "")))
		upload.Copy.Root, upload.Copy.Session.Cwd = `C:\src\Shop`, `C:\src\Shop\ledger`
		f.Put(upload)
		for name, want := range map[string][]string{"shop": {"a"}, "ledger": nil, "acme/shop": nil} {
			filter := f.all()
			filter.Repository = name
			assert.Equal(f, want, f.listed(filter), name)
			assert.Equal(f, want, idsOf(f.search("one", filter, 0, 10)), name)
		}
		f.Put(indexOf("a", Turn(0, "one", on("", ""))))
		head, err := f.Store.Head(f.Context(), f.key("a"))
		require.NoError(f, err)
		assert.Empty(f, head.GetSoleRepository())
	},
}
