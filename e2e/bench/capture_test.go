package bench

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/e2e/generate"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

// BenchmarkWatch times a new turn from its log to the account, and then measures the watcher at rest.
func BenchmarkWatch(b *testing.B) {
	const history, rest = 6500, 30 * time.Second
	c := cluster.Start(b, cluster.Options{Env: []string{"CHRONICLE_AUTH_SECRET=" + secret}})
	token, log := c.Token("alice"), generate.New(2).Log()
	l := c.Laptop(token).Write(log)
	for i := range history {
		l.Write(logtest.Said(generate.Word(i)))
	}
	l.Run("reindex")
	watch := l.Command("watch")
	stdout, err := watch.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, watch.Start())
	defer func() { _, _ = watch.Process.Kill(), watch.Wait() }()
	require.True(b, bufio.NewScanner(stdout).Scan(), "watch ended before it was up to date")

	delays := sample(20, func(i int) {
		word := fmt.Sprint("marker", i)
		appendTo(b, log.Path(l.Home), log, func() { log.Turn(word, "Understood.") })
		require.Eventually(b, func() bool {
			reply := cluster.Get(c.URL+"/v1/search?query="+word, token)
			return reply.Status == http.StatusOK && strings.Contains(string(reply.Body), log.ID)
		}, time.Minute, 50*time.Millisecond)
	})
	time.Sleep(rest / 3)
	before := cluster.CPU(watch.Process)
	time.Sleep(rest)
	b.Logf("%d sessions: a turn reaches the account in %v, at worst %v; at rest %v of CPU in %v, and %.0f MiB, of which the program's file is %.0f",
		history, percentile(delays, 50), percentile(delays, 100), cluster.CPU(watch.Process)-before, rest,
		cluster.Memory(watch.Process, "VmRSS"), cluster.Memory(watch.Process, "RssFile"))
}

// appendTo adds to a file the lines that grow adds to a log, which then forgets them.
func appendTo(b *testing.B, path string, log *logtest.Log, grow func()) (size int) {
	log.Lines = nil
	grow()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(b, err)
	size, err = file.Write(log.Bytes())
	require.NoError(b, err)
	require.NoError(b, file.Close())
	return size
}

func BenchmarkHugeLog(b *testing.B) {
	g, log := generate.New(3), logtest.New("acme/shop", "main")
	l, size, turns := cluster.NewLaptop(b).Write(log), 0, 0
	for ; size < 500e6; turns += generate.SessionTurns {
		size += appendTo(b, log.Path(l.Home), log, func() { g.Continue(log) })
	}
	took, peak := shell(b, l, cold)
	b.Logf("one log of %d MB and %d turns: %v, in %.0f MiB", size/1e6, turns, took, peak)
}
