package bench

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/e2e/generate"
	"github.com/chronicle/chronicle/internal/logtest"
)

const withModel = "CHRONICLE_EMBEDDING_ENABLED=true"

// asking starts a server on a laptop's store, and returns ways to make its ith search and ask its ith question.
func asking(b *testing.B, l *cluster.Laptop) (search, ask func(i int), server *cluster.Process) {
	server = cluster.Serve(b, l.Env, "--http", "127.0.0.1:0", "--grpc", "127.0.0.1:0")
	url, common := "http://"+server.Address("http"), kind{"common", 16}
	search = func(i int) {
		require.Equal(b, http.StatusOK, cluster.Get(url+"/v1/search?limit=20&query="+common.word(i), "").Status)
	}
	ask = func(i int) {
		body := `{"question": "Have I worked on anything related to ` + common.word(i) + " " + generate.Word(300+i) + `?"}`
		reply := cluster.Do(http.MethodPost, url+"/v1/ask", "", []byte(body), "Content-Type", "application/json")
		require.Equal(b, http.StatusOK, reply.Status, "%s", reply.Body)
	}
	return search, ask, server
}

func BenchmarkAsk(b *testing.B) {
	const question = `exec "$0" ask 'Have I worked on the payments API?'`
	// On a history of one turn, a question costs only its own embedding. This also downloads the model.
	tiny := cluster.NewLaptop(b, withModel).Write(logtest.Said("Refund a card charge"))
	tiny.Run("reindex", "--embed")
	_, ask, server := asking(b, tiny)
	embedding := percentile(sample(60, ask), 50)
	server.Kill()

	l := withHistory(b, *sessions)
	l.Env = append(l.Env, withModel)
	imported, _ := shell(b, l, cold)
	first, peak := shell(b, l, `rm -rf chronicle; `+question)
	b.Logf("the first question, import included: %v, %.1f times the import alone, in %.0f MiB", first, ratio(first, imported), peak)
	all, peak := shell(b, l, `exec "$0" reindex --embed`)
	b.Logf("embedding the rest: %v, %.0f turns/s, in %.0f MiB", all, float64(*sessions*generate.SessionTurns)/all.Seconds(), peak)
	command, peak := shell(b, l, question)
	b.Logf("a question from the command line after that: %v, in %.0f MiB", command, peak)

	search, ask, server := asking(b, l)
	searched, asked := percentile(sample(60, search), 50), percentile(sample(60, ask), 50)
	b.Logf("warm: %v; a common word %v, and a question over one turn %v: %.2f times their sum, in %.0f MiB",
		asked, searched, embedding, ratio(asked, searched+embedding), server.Memory("VmHWM"))
}
