package insights

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/services/insights/internal/cost"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

// busyWeek is 2,000 turns in 200 sessions, each turn with ten tool calls and four model calls.
func busyWeek() history.History {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		n := int(random.ExpFloat64() * 300)
		return string([]byte{'a' + byte(n%26), 'a' + byte(n/26%26), 'o', 'a' + byte(n/676%26), 's'})
	}
	words := func(n int) string {
		var text []string
		for range n {
			text = append(text, word())
		}
		return strings.Join(text, " ")
	}
	var sessions []*historytest.Session
	for i := range 200 {
		s := historytest.New(fmt.Sprint("s", i)).On("acme/shop", fmt.Sprint("feat/", i%40)).Wait(time.Duration(i) * time.Minute)
		for j := range int64(10) {
			file := word() + "/" + word() + ".go"
			s.Prompt([]string{"", "", "", "In " + file + " ", "No, that's wrong. "}[random.IntN(5)] + words(10+random.IntN(60))).Last().Response = words(150)
			s.Read(file, 9_000).Read(word()+".go", 3_000).Read(word()+".go", 3_000).Run("grep -rn "+word()).Edit(file, word()+".go")
			s.Fail("go test ./"+word(), "FAIL").Edit(file).Run("go test ./...").Commit(words(5))
			for k := range int64(4) {
				context := 20_000 + 3_000*(4*j+k)
				s.Call(context, context-3_000, 3_000, 400)
			}
		}
		sessions = append(sessions, s)
	}
	return historytest.Of(sessions...)
}

// BenchmarkReports times each report over 2,000 turns. Cold, it should take under five times a
// plain listing of those turns. Cached, it should take under a fifth of the cold time.
func BenchmarkReports(b *testing.B) {
	f := newFixture(b, realRedis(b))
	f.upload(f.user, busyWeek())
	ctx := f.as(f.user)
	list := func() error {
		request := &chroniclev1.ListTurnsRequest{Since: "24h"}
		for {
			page, err := chroniclev1.NewSearchServiceClient(f.conn).ListTurns(ctx, request)
			if request.PageToken = page.GetNextPageToken(); request.GetPageToken() == "" {
				return err
			}
		}
	}
	timed := func(b *testing.B, total *time.Duration, call func() error) {
		start := time.Now()
		require.NoError(b, call())
		*total += time.Since(start)
	}
	for _, report := range []struct {
		name string
		get  func() error
	}{
		{"standup", func() error { return second(f.GetStandup(ctx, &chroniclev1.GetStandupRequest{})) }},
		{"cost", func() error { return second(f.GetCost(ctx, &chroniclev1.GetCostRequest{By: "pr"})) }},
		{"tips", func() error { return second(f.GetTips(ctx, &chroniclev1.GetTipsRequest{})) }},
		{"cost-tips", func() error { return second(f.GetCostTips(ctx, &chroniclev1.GetCostTipsRequest{})) }},
		{"improve", func() error { return second(f.GetImprovements(ctx, &chroniclev1.GetImprovementsRequest{Repo: "shop"})) }},
	} {
		b.Run(report.name, func(b *testing.B) {
			var listing, cold, cached time.Duration
			for b.Loop() {
				f.service.version += "+" // nothing is cached under a new version
				timed(b, &listing, list)
				timed(b, &cold, report.get)
				timed(b, &cached, report.get)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(cold.Seconds()*1000/float64(b.N), "cold-ms")
			b.ReportMetric(cold.Seconds()/listing.Seconds(), "cold/listing")
			b.ReportMetric(cached.Seconds()/cold.Seconds(), "cached/cold")
		})
	}
}

// BenchmarkHeld measures the memory that each kind of report holds for a turn, beside the reader's own estimate.
func BenchmarkHeld(b *testing.B) {
	f := newFixture(b, nil)
	f.upload(f.user, busyWeek())
	var pages [][]byte
	for request, more := (&chroniclev1.ListTurnsRequest{}), true; more; more = request.GetPageToken() != "" {
		page := must(chroniclev1.NewSearchServiceClient(f.conn).ListTurns(f.as(f.user), request))
		pages, request.PageToken = append(pages, must(proto.Marshal(page))), page.GetNextPageToken()
	}
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // pools empty only in the second
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	costBy := func(by cost.Grouping) history.Sift { return cost.NewLedger(pricing.Default(), cost.Query{By: by}).Sift }
	for name, sift := range map[string]history.Sift{"cost": costBy(cost.ByModel), "cost-by-pr": costBy(cost.ByPull), "tips": history.WithoutModelCalls, "cost-tips": nil} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				before, reader := heap(), history.Reader{Sift: sift}
				for _, encoded := range pages {
					page := &chroniclev1.ListTurnsResponse{}
					require.NoError(b, proto.Unmarshal(encoded, page))
					reader.Add(page.GetSessions())
				}
				h, turns := reader.Finish()
				b.ReportMetric((heap()-before)/float64(turns), "held-B/turn")
				b.ReportMetric(float64(reader.Bytes())/float64(turns), "estimated-B/turn")
				runtime.KeepAlive(h)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkOrganisation times the totals of 200 people's 40,000 turns over four weeks, on the real
// engine, against listing those turns.
func BenchmarkOrganisation(b *testing.B) {
	const people, sessions, turns = 200, 20, 10
	f := setup{redis: realRedis(b), governed: true, elasticsearch: true}.start(b)
	f.clock.Add(int64(28 * day))
	var h history.History
	for i := range sessions {
		s := historytest.New(fmt.Sprint("s", i)).Wait(time.Duration(i) * 33 * time.Hour).Using([]string{"claude-sonnet-4.6", "gpt-5.4", "gpt-5-mini"}[i%3])
		for j := range int64(turns) {
			s.Prompt("Tidy the ledger").Edit("ledger.go").Call(20_000*(j+1), 15_000, 3_000, 400).Call(25_000*(j+1), 20_000, 3_000, 400)
		}
		h = append(h, s.SessionTurns)
	}
	for i := range people {
		f.signIn(fmt.Sprint("person", i), member, fmt.Sprint("team", i/10))
		f.upload(fmt.Sprint("person", i), h)
	}
	root := f.signIn("root", admin)
	start := time.Now()
	for i := range people {
		must(chroniclev1.NewSearchServiceClient(f.conn).ListTurns(f.as(fmt.Sprint("person", i)), &chroniclev1.ListTurnsRequest{}))
	}
	listing := time.Since(start)
	for name, request := range map[string]*chroniclev1.GetTeamReportRequest{"org": {}, "team": {Team: "team9"}} {
		b.Run(name, func(b *testing.B) {
			var times [2]time.Duration
			for b.Loop() {
				// A changed session keeps the engine from answering out of its own cache.
				f.upload("person0", historytest.Of(historytest.New("new").Prompt(time.Now().String())))
				for i := range times {
					start := time.Now()
					require.NotEmpty(b, must(f.GetTeamReport(root, request)).GetRows())
					times[i] += time.Since(start)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[0].Seconds()*1000/float64(b.N), "cold-ms")
			b.ReportMetric(times[0].Seconds()/float64(b.N)/listing.Seconds(), "cold/listing")
			b.ReportMetric(times[1].Seconds()/times[0].Seconds(), "cached/cold")
		})
	}
}

// must returns a reply, and stops the test if there is none.
func must[T any](reply T, err error) T {
	if err != nil {
		panic(err)
	}
	return reply
}

func second[T any](_ T, err error) error { return err }
