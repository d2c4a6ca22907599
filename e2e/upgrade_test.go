package e2e

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

var keep = flag.String("keep-stores", "", "add the stores that this build writes to testdata, under this format `number`")

// A keepsake is a store that a release wrote, and what that release read from it.
type keepsake struct {
	// Files is a SQLite store. Writes is one in Elasticsearch, which does not give back all that it
	// indexed, and so is kept as the requests that made it.
	Files  map[string][]byte `json:",omitempty"`
	Writes []write           `json:",omitempty"`
	// Export is alice's sessions, and Deleted the log of one that she deleted.
	Export  string
	Deleted []byte
}

type write struct {
	Method, Target, Body string
}

// keptPrefix stands for the prefix of the indices in a keepsake.
const keptPrefix = "kept-prefix"

// A site is one server, on either store.
type site struct {
	*testing.T
	operator *cluster.Laptop
	// engine is empty for SQLite.
	engine, prefix, url string
}

func newSite(t *testing.T, onEngine bool) *site {
	s := &site{T: t, operator: cluster.NewLaptop(t, "CHRONICLE_AUTH_SECRET="+rand.Text()+rand.Text())}
	if onEngine {
		s.engine, s.prefix = enginetest.Elasticsearch(t), "kept-"+strings.ToLower(rand.Text()[:10])
		s.operator.Env = append(s.operator.Env, "CHRONICLE_ELASTICSEARCH_URL="+s.engine, "CHRONICLE_ELASTICSEARCH_INDEX_PREFIX="+s.prefix)
		t.Cleanup(func() { cluster.DropIndices(t, s.engine, s.prefix) })
	}
	return s
}

func (s *site) serve() *cluster.Process {
	server := cluster.Serve(s, s.operator.Env, "--http", "127.0.0.1:0")
	s.url = "http://" + server.Address("http")
	return server
}

func (s *site) laptop(user string) *cluster.Laptop {
	return cluster.NewLaptop(s, "CHRONICLE_SERVER="+s.url, "CHRONICLE_TOKEN="+strings.TrimSpace(s.operator.Run("token", "create", "--user", user)))
}

// recordWrites has the server that is started next note its writes to the engine, one at a time.
func (s *site) recordWrites(k *keepsake) {
	var mu sync.Mutex
	proxy, kept := cluster.NewProxy(s, s.engine), strings.NewReplacer(s.prefix, keptPrefix).Replace
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut || r.Method == http.MethodDelete || strings.HasSuffix(r.URL.Path, "_bulk") {
			mu.Lock()
			defer mu.Unlock()
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			k.Writes = append(k.Writes, write{r.Method, kept(r.URL.RequestURI()), kept(string(body))})
		}
		next.ServeHTTP(w, r)
	})
	s.operator.Env = append(s.operator.Env, "CHRONICLE_ELASTICSEARCH_URL="+proxy.URL)
}

func (s *site) copyFiles(k *keepsake) {
	k.Files = map[string][]byte{}
	for _, path := range []string{s.operator.StorePath(), s.operator.StorePath() + ".deleted"} {
		content, err := os.ReadFile(path)
		require.NoError(s, err)
		k.Files[filepath.Base(path)] = content
	}
}

func (s *site) restore(k keepsake) {
	folder := filepath.Dir(s.operator.StorePath())
	require.NoError(s, os.MkdirAll(folder, 0o700))
	for name, content := range k.Files {
		require.NoError(s, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	here := strings.NewReplacer(keptPrefix, s.prefix).Replace
	for _, w := range k.Writes {
		reply := cluster.Do(w.Method, s.engine+here(w.Target), "", []byte(here(w.Body)))
		// An index is tried with each engine's kind of vector field, and only one of those tries can succeed.
		if !strings.Contains(w.Body, `_vector"`) {
			require.Less(s, reply.Status, 300, "%s", reply.Body)
		}
	}
	if len(k.Writes) > 0 {
		cluster.Do(http.MethodPost, s.engine+"/"+s.prefix+"*/_refresh", "", nil)
	}
}

func sessionsOf(t *testing.T, export string) (sessions []proto.Message) {
	for line := range strings.Lines(export) {
		session := &chroniclev1.SessionTurns{}
		require.NoError(t, protojson.Unmarshal([]byte(line), session))
		sessions = append(sessions, session)
	}
	return sessions
}

// keepStores writes a store of each kind. It never replaces one: users have those.
func keepStores(t *testing.T, format string) {
	for kind, onEngine := range map[string]bool{"sqlite": false, "elasticsearch": true} {
		s, k := newSite(t, onEngine), &keepsake{}
		if onEngine {
			s.recordWrites(k)
		}
		server := s.serve()
		shared := logtest.New("acme/shop", "fix/round").Turn("Round the 退款 refunds", "Rounded.").Edit("ledger/round.go").
			Shell("go test ./...", "round.go:3:1: undefined: half", 1).Turn("commit it", "Done.").
			Shell("git commit -am Round && gh pr create", "[fix/round 9f3c2ab] Round\nhttps://github.com/acme/shop/pull/482", 0)
		deleted := logtest.Said("refunds, but deleted")
		alice := s.laptop("alice").Write(shared, deleted, logtest.Said("refunds, in private"))
		alice.Run("share", shared.ID, "--with", "org")
		alice.Run("delete", deleted.ID, "--yes")
		k.Export, k.Deleted = alice.Run("export"), deleted.Bytes()
		require.NoError(t, server.Stop())
		if !onEngine {
			s.copyFiles(k)
		}

		file, err := os.OpenFile("testdata/"+kind+"-"+format+".json.gz", os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
		require.NoError(t, err)
		zipper := gzip.NewWriter(file)
		require.NoError(t, errors.Join(json.NewEncoder(zipper).Encode(k), zipper.Close(), file.Close()))
	}
}

func TestWhatEveryReleaseStoredOpensWhole(t *testing.T) {
	if *keep != "" {
		keepStores(t, *keep)
	}
	paths, _ := filepath.Glob("testdata/*.json.gz")
	require.GreaterOrEqual(t, len(paths), 2)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			zipped, err := os.ReadFile(path)
			require.NoError(t, err)
			unzipped, err := gzip.NewReader(bytes.NewReader(zipped))
			require.NoError(t, err)
			var k keepsake
			require.NoError(t, json.NewDecoder(unzipped).Decode(&k))
			s := newSite(t, k.Writes != nil)
			s.restore(k)
			s.serve()

			alice := s.laptop("alice")
			require.NoError(t, os.WriteFile(filepath.Join(alice.Home, "deleted.jsonl"), k.Deleted, 0o600))
			assert.Contains(t, alice.Run("reindex", "deleted.jsonl"), "had been deleted")
			assert.Empty(t, cmp.Diff(sessionsOf(t, k.Export), sessionsOf(t, alice.Run("export")), protocmp.Transform(),
				protocmp.IgnoreFields(&chroniclev1.Turn{}, "filter_version")))
			assert.Len(t, alice.Found("refund"), 2)
			assert.Contains(t, alice.Run("shares"), "org")
			assert.Len(t, s.laptop("bobby").Found("退款", "PR 482", "--scope", "org"), 1)
		})
	}
}
