package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/e2e/generate"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

const (
	secret = "a secret that only benchmarks use"
	// senders is how many laptops sync at once, each in batches of batchSessions.
	senders, batchSessions = 3, 50
)

var roles = []string{"gateway", "ingest", "search", "insights"}

// An organisation is a cluster and its people.
type organisation struct {
	*testing.B
	*cluster.Cluster
	tokens []string
}

// start runs a cluster with the chart's memory limits. Embedding is off unless env turns it on.
func start(b *testing.B, env ...string) organisation {
	env = append(env, "CHRONICLE_AUTH_SECRET="+secret, "GOMEMLIMIT=256MiB")
	o := organisation{B: b, Cluster: cluster.Start(b, cluster.Options{Env: env})}
	for i := range *users {
		caller := auth.Caller{User: fmt.Sprint("user", i), Role: chroniclev1.Role_ROLE_MEMBER, Scopes: auth.AllScopes}
		token, err := auth.Signer{Secret: secret, Now: time.Now}.Sign(caller, 24*time.Hour)
		require.NoError(b, err)
		o.tokens = append(o.tokens, token)
	}
	return o
}

// together calls work with each number below n, from so many goroutines.
func together(goroutines, n int, work func(i int)) {
	next := make(chan int)
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			for i := range next {
				work(i)
			}
		})
	}
	for i := range n {
		next <- i
	}
	close(next)
	group.Wait()
}

// batch returns the nth batch of sessions. They are six hours apart, back from now.
func batch(n, perUser int) *chroniclev1.UploadSessionsRequest {
	g, request := generate.New(uint64(n)), &chroniclev1.UploadSessionsRequest{More: true}
	for i := range batchSessions {
		age := time.Duration(1+(n%perUser*batchSessions+i)*6) * time.Hour
		request.Uploads = append(request.Uploads, g.Upload(fmt.Sprint("s", n, "-", i), time.Now().Add(-age)))
	}
	return request
}

func (o organisation) send(user int, request *chroniclev1.UploadSessionsRequest) {
	_, err := chroniclev1.NewIngestServiceClient(o.REST(o.tokens[user])).UploadSessions(o.Context(), request)
	assert.NoError(o, err)
}

func (o organisation) get(path string, user int) {
	reply := cluster.Get(o.URL+path, o.tokens[user])
	assert.Equal(o, http.StatusOK, reply.Status, "%.200s", reply.Body)
}

func BenchmarkIngest(b *testing.B) {
	const batches = 60
	engine := enginetest.Elasticsearch(b)
	var requests []*chroniclev1.UploadSessionsRequest
	for n := range batches {
		requests = append(requests, batch(n, 1))
	}
	sendAll := func(o organisation) { together(senders, batches, func(n int) { o.send(n%*users, requests[n]) }) }
	// The recording run also warms the engine up.
	proxy := cluster.NewProxy(b, engine)
	recorder := start(b, "CHRONICLE_ELASTICSEARCH_URL="+proxy.URL)
	bulks := slices.DeleteFunc(record(proxy, func() { sendAll(recorder) }), func(r request) bool {
		return !strings.Contains(r.target, "_bulk") || !bytes.Contains(r.body, []byte(`"turn":"`))
	})
	var bare, whole, embedding []time.Duration
	for range 3 {
		b.Run("embedding", func(b *testing.B) {
			// The engine's first turns set the background work going, which then lasts for the whole round.
			measured := start(b, withModel)
			measured.send(0, batch(batches, 1))
			require.Eventually(b, func() bool {
				return bytes.Contains(cluster.Get(engine+"/"+measured.Prefix+"-sessions/_search?q=_exists_:model&size=1", "").Body, []byte(`"vectors"`))
			}, 3*time.Minute, time.Second)
			embedding = append(embedding, timed(func() { sendAll(measured) }))
		})
		b.Run("round", func(b *testing.B) {
			empty := start(b)
			bare = append(bare, timed(func() {
				together(senders, len(bulks), func(i int) { bulks[i].replay(b, engine, recorder.Prefix, empty.Prefix) })
			}))
			measured := start(b)
			whole = append(whole, timed(func() { sendAll(measured) }))
			b.ReportMetric(measured.cpu()*1e3/(batches*batchSessions*generate.SessionTurns), "cpu-ms/turn")
		})
	}
	rate := func(times []time.Duration) float64 {
		if len(times) == 0 { // -bench left those rounds out
			return 0
		}
		return batches * batchSessions * generate.SessionTurns / percentile(times, 50).Seconds()
	}
	b.Logf("through the gateway %.0f turns/s, their documents straight to _bulk %.0f turns/s: %.2f", rate(whole), rate(bare), rate(whole)/rate(bare))
	b.Logf("with embedding on %.0f turns/s: %.2f", rate(embedding), rate(embedding)/rate(bare))
}

func BenchmarkServer(b *testing.B) {
	engine := enginetest.Elasticsearch(b)
	o := start(b)
	proxy := cluster.NewProxy(b, engine)
	recorder := start(b, "CHRONICLE_ELASTICSEARCH_URL="+proxy.URL, "CHRONICLE_ELASTICSEARCH_INDEX_PREFIX="+o.Prefix)
	perUser := max(1, *turns / *users / batchSessions / generate.SessionTurns)

	// A tenth of the people come first, so that each has as much history at both sizes.
	loaded := 0
	for _, people := range []int{*users / 10, *users} {
		together(senders, (people-loaded)*perUser, func(n int) { o.send(loaded+n/perUser, batch(loaded*perUser+n, perUser)) })
		loaded = people
		cluster.Do(http.MethodPost, engine+"/"+o.Prefix+"*/_flush", "", nil)
		cluster.Do(http.MethodPost, engine+"/"+o.Prefix+"*/_refresh", "", nil)
		var stats struct {
			All struct {
				Primaries struct {
					Store struct {
						Size float64 `json:"size_in_bytes"`
					}
				}
			} `json:"_all"`
		}
		require.NoError(b, json.Unmarshal(cluster.Get(engine+"/"+o.Prefix+"*/_stats/store", "").Body, &stats))
		stored := people * perUser * batchSessions * generate.SessionTurns
		b.Logf("%d turns, %.0f bytes each", stored, stats.All.Primaries.Store.Size/float64(stored))

		for _, k := range []kind{{"rare", 3000}, {"common", 16}} {
			const n = 300
			path := func(i int) string { return "/v1/search?query=" + k.word(i) }
			made := make([][]request, n)
			for i := range made {
				o.get(path(i), i%people) // warms both ways up
				made[i] = record(proxy, func() { recorder.get(path(i), i%people) })
			}
			var whole, bare []time.Duration
			for i := range n {
				whole = append(whole, timed(func() { o.get(path(i), i%people) }))
				bare = append(bare, timed(func() {
					for _, r := range made[(i+n/2)%n] {
						r.replay(b, engine, o.Prefix, o.Prefix)
					}
				}))
			}
			b.Logf("  %s word p95: %v through the gateway, %v bare: %.2f", k.name, percentile(whole, 95), percentile(bare, 95), ratio(percentile(whole, 95), percentile(bare, 95)))
		}
	}

	b.Logf("%d standups at once took %v", *users, timed(func() { together(*users, *users, func(user int) { o.get("/v1/standup", user) }) }))
	for _, path := range []string{"/v1/standup?since=7d", "/v1/cost", "/v1/tips"} {
		report := func(user int) { o.get(path, user) }
		first, again := percentile(sample(*users/10, report), 50), percentile(sample(*users/10, report), 50)
		b.Logf("%s: cold %v, cached %v: %.2f", path, first, again, ratio(again, first))
	}
	o.soak()
}

// soak keeps people searching, reading and syncing, and shows each service's size as time goes by.
func (o organisation) soak() {
	g, sizes := generate.New(0), map[string][]string{}
	for part, i := 0, 0; part < 5; part++ {
		for end := time.Now().Add(*soak / 5); time.Now().Before(end); i++ {
			user := i % *users
			o.send(user, &chroniclev1.UploadSessionsRequest{Uploads: []*chroniclev1.Upload{g.Upload(fmt.Sprint("soak", i), time.Now().Add(-time.Hour))}})
			together(3, 3, func(j int) {
				o.get([]string{"/v1/standup", "/v1/sessions", "/v1/search?query=" + generate.Word(i%5000)}[j], user)
			})
		}
		for _, role := range roles {
			sizes[role] = append(sizes[role], fmt.Sprintf("%.0f/%.0f", o.Services[role][0].Memory("VmRSS"), o.metric(role, "go_goroutines")))
		}
	}
	for _, role := range roles {
		o.Logf("%-8s peak %.0f MiB; MiB/goroutines over %v: %s", role, o.Services[role][0].Memory("VmHWM"), *soak, strings.Join(sizes[role], " "))
	}
}

func (o organisation) metric(role, name string) (value float64) {
	scraped := cluster.Get("http://"+o.Services[role][0].Address("metrics")+"/metrics", "").Body
	_, err := fmt.Sscan(string(regexp.MustCompile(`(?m)^` + name + ` (.*)`).FindSubmatch(scraped)[1]), &value)
	require.NoError(o, err)
	return value
}

// cpu returns the seconds that the services have used between them.
func (o organisation) cpu() (seconds float64) {
	for _, role := range roles {
		seconds += o.metric(role, "process_cpu_seconds_total")
	}
	return seconds
}
