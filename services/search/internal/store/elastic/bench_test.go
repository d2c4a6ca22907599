package elastic

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/elastic/elastic-transport-go/v8/elastictransport"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/store/elastic/elastictest"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

var (
	benchTurns = flag.Int("turns", 50_000, "the size of the benchmark's history")
	benchWords = flag.Int("words", 250, "the length of its turns")
)

// A stopwatch adds up the time that the engine takes over the requests that pass a test.
type stopwatch struct {
	mu    sync.Mutex
	test  func(body []byte) bool
	spent time.Duration
}

func (w *stopwatch) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	start := time.Now()
	response, err := http.DefaultTransport.RoundTrip(r)
	w.mu.Lock()
	defer w.mu.Unlock()
	if spent := time.Since(start); w.test(body) {
		w.spent += spent
	}
	return response, err
}

// BenchmarkStore fills one owner's history, and then searches it. Each figure comes with the share
// of it that the engine took: over the rows' bulk requests, or over the search's requests.
func BenchmarkStore(b *testing.B) {
	settings := elastictest.Settings(b)
	s, prose := open(b, settings), storetest.NewProse()
	engine := &stopwatch{test: func(body []byte) bool { return bytes.Contains(body, []byte(`"turn":"`)) }}
	node, err := url.Parse(settings.URL[0])
	require.NoError(b, err)
	s.transport, err = elastictransport.NewClient(elastictransport.WithURLs(node), elastictransport.WithTransport(engine))
	require.NoError(b, err)

	const sessionTurns, batchSessions = 10, 100
	var spent time.Duration
	for first := 0; first < *benchTurns/sessionTurns; first += batchSessions {
		var writes []*store.Write
		for i := range batchSessions {
			upload := prose.Log(fmt.Sprint("s", first+i), sessionTurns, *benchWords)
			start := time.Now()
			w, err := store.NewWrite("alice", upload)
			require.NoError(b, err)
			writes, spent = append(writes, w), spent+time.Since(start)
		}
		start := time.Now()
		_, err := s.Put(b.Context(), writes, store.PutOptions{More: true})
		require.NoError(b, err)
		spent += time.Since(start)
	}
	require.NoError(b, s.refresh(b.Context(), s.sessions))
	b.Logf("stored %.0f turns/s; their bare bulk requests took %.0f turns/s", float64(*benchTurns)/spent.Seconds(), float64(*benchTurns)/engine.spent.Seconds())

	engine.test = func([]byte) bool { return true }
	for _, c := range []struct {
		name  string
		ranks []int
	}{{"rare", []int{5000}}, {"common", []int{0}}, {"rare+common", []int{5000, 0}}, {"common+common", []int{0, 20}}} {
		b.Run(c.name, func(b *testing.B) {
			var times []time.Duration
			for engine.spent = 0; b.Loop(); {
				// The words change, and so does the period, which keeps the engine's request cache out of it.
				var words []string
				for _, rank := range c.ranks {
					words = append(words, fmt.Sprint("w", rank+len(times)%20))
				}
				q, err := query.Parse(strings.Join(words, " "))
				require.NoError(b, err)
				start := time.Now()
				_, err = s.Search(b.Context(), q, store.Filter{Owner: "alice", Until: start}, 0, 10)
				require.NoError(b, err)
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1e3, "p50-ms")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1e3, "p95-ms")
			b.ReportMetric(engine.spent.Seconds()/b.Elapsed().Seconds(), "engine-share")
		})
	}
}
