package deploy

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/e2e/generate"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/modeltest"
)

var (
	laptops  = flag.Int("laptops", 100, "how many laptops sync at once")
	sessions = flag.Int("laptop-sessions", 200, "the size of each one's history")
)

// BenchmarkFirstSyncs has real laptops sync at once to one replica of each service, as the chart runs them by default.
func BenchmarkFirstSyncs(b *testing.B) {
	k := install(b, "--set", "search.env[0].name=CHRONICLE_EMBEDDING_CACHE,search.env[0].value="+modeltest.Settings(b).Cache)
	original, g := cluster.NewLaptop(b), generate.New(1)
	for range *sessions {
		original.Write(g.Log())
	}
	original.Run("reindex")

	var tokens []string
	var people []*cluster.Laptop
	for i := range *laptops {
		home, token := filepath.Join(b.TempDir(), "chronicle"), k.token(fmt.Sprint("person", i))
		require.NoError(b, os.CopyFS(home, os.DirFS(filepath.Dir(original.StorePath()))))
		laptop := cluster.NewLaptop(b, "HOME="+original.Home, "CHRONICLE_HOME="+home, "CHRONICLE_SERVER="+k.url, "CHRONICLE_TOKEN="+token)
		tokens, people = append(tokens, token), append(people, laptop)
	}
	start := time.Now()
	var syncing sync.WaitGroup
	for _, laptop := range people {
		syncing.Go(func() {
			_, stderr, err := laptop.Try("sync")
			assert.NoError(b, err, stderr)
		})
	}
	syncing.Wait()
	b.Logf("%d turns in %v", *laptops**sessions*generate.SessionTurns, time.Since(start).Round(time.Second))

	for _, token := range tokens {
		stats := &chroniclev1.GetStatsResponse{}
		require.NoError(b, protojson.Unmarshal(cluster.Get(k.url+"/v1/stats", token).Body, stats))
		assert.EqualValues(b, *sessions, stats.GetSessionCount())
		assert.EqualValues(b, *sessions*generate.SessionTurns, stats.GetTurnCount())
	}
	for role, process := range k.processes {
		var limit float64
		_, err := fmt.Sscanf(k.objects["Deployment chronicle-"+role].Spec.Template.Spec.Containers[0].Resources.Limits.Memory, "%fMi", &limit)
		require.NoError(b, err)
		b.Logf("%-8s peaked at %.0f of %.0f MiB", role, process.Memory("VmHWM"), limit)
		assert.Less(b, process.Memory("VmHWM"), limit, role)
	}
	for line := range strings.Lines(string(cluster.Get("http://"+k.processes["gateway"].Address("metrics")+"/metrics", "").Body)) {
		if strings.HasPrefix(line, "http_server_request_duration_seconds_count") && strings.Contains(line, `status_code="429"`) {
			b.Log("told to retry:", strings.TrimSpace(line[strings.LastIndex(line, " "):]))
		}
	}
}
