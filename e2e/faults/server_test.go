package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func TestKills(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	faults := map[string]func(){}
	for role, replicas := range c.Services {
		faults["killing "+role] = func() {
			replicas[0].Kill()
			replicas[0].Start()
		}
	}
	for _, engine := range []string{"redis", "opensearch"}[:times(0, 2)] {
		faults["killing "+engine] = func() {
			output, err := exec.Command("../../scripts/engines.sh", "crash", engine).CombinedOutput()
			require.NoError(t, err, "%s", output)
		}
	}
	underLoad(t, c, faults)
}

// failLastItem keeps the last document of a bulk request from the engine, and reports it as rejected.
func failLastItem(w http.ResponseWriter, r *http.Request, next http.Handler) {
	body, _ := io.ReadAll(r.Body)
	cut := bytes.LastIndex(body, []byte("\n"+`{"index":`))
	if !strings.HasSuffix(r.URL.Path, "_bulk") || cut < 0 || bytes.Count(body[cut+1:], []byte("\n")) != 2 {
		r.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, r)
		return
	}
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body[:cut+1])), int64(cut+1)
	recorded := httptest.NewRecorder()
	next.ServeHTTP(recorded, r)
	var reply struct{ Items []json.RawMessage }
	_ = json.Unmarshal(recorded.Body.Bytes(), &reply)
	rejected := json.RawMessage(`{"index":{"status":429,"error":{"type":"es_rejected_execution_exception"}}}`)
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"errors": true, "items": append(reply.Items, rejected)})
}

func TestEngineFaults(t *testing.T) {
	const timeout = 2 * time.Second
	engine := enginetest.Elasticsearch(t)
	proxy := cluster.NewProxy(t, engine)
	c := cluster.Start(t, cluster.Options{Env: []string{"CHRONICLE_ELASTICSEARCH_URL=" + proxy.URL, "CHRONICLE_TIMEOUTS_REQUEST=" + timeout.String()}})
	during := func(fault cluster.Fault, d time.Duration) func() {
		return func() {
			proxy.Set(fault)
			time.Sleep(d)
			proxy.Set(nil)
		}
	}
	readOnly := func(on string) {
		reply := cluster.Do(http.MethodPut, engine+"/"+c.Prefix+"*/_settings", "", []byte(`{"index.blocks.write":`+on+`}`))
		require.Equal(t, http.StatusOK, reply.Status, "%s", reply.Body)
	}
	underLoad(t, c, map[string]func(){
		"429":                during(cluster.Refuse(http.StatusTooManyRequests), time.Second),
		"a failed bulk item": during(failLastItem, time.Second),
		// The worst kind of hang: the request is carried out after its sender has given up.
		"a hang": during(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			body, _ := io.ReadAll(r.Body)
			time.Sleep(timeout + time.Second)
			r.Body = io.NopCloser(bytes.NewReader(body))
			late, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), time.Minute)
			defer cancel()
			next.ServeHTTP(w, r.WithContext(late))
		}, time.Second),
		"a read-only index": func() {
			readOnly("true")
			time.Sleep(time.Second)
			readOnly("null")
		},
	})
}

func TestTwoMachinesSyncASessionWhileItIsDeleted(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Replicas: 2})
	token := c.Token("alice")
	machines := []*cluster.Laptop{c.Laptop(token), c.Laptop(token)}
	for round := range times(4, 30) {
		log := logtest.Said("the contested session")
		machines[0].Write(log).Run("sync")
		var racing sync.WaitGroup
		for _, machine := range machines {
			machine.Write(log.Turn("and more", "ok"))
			racing.Go(func() { assert.NoError(t, machine.Command("sync").Run()) })
		}
		time.Sleep(time.Duration(round%10) * 15 * time.Millisecond)
		assert.Equal(t, http.StatusOK, cluster.Do(http.MethodDelete, c.URL+"/v1/sessions/"+log.ID, token, nil).Status)
		racing.Wait()
		assert.Empty(t, c.Laptop(token).Found("contested"))
	}
	for _, machine := range machines {
		machine.Run("reindex", "--force")
		assert.Empty(t, machine.Listed())
		assert.Empty(t, machine.Listed("--local"))
	}
}
