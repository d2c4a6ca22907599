package insights

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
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

func second[T any](_ T, err error) error { return err }
