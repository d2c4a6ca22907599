package indexer

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/all"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/host"
	"github.com/chronicle/chronicle/internal/platform/config"
)

// A rig is an indexer on the real services, which counts the turns that it sends them.
type rig struct {
	*Indexer
	chroniclev1.IngestServiceClient
	search    chroniclev1.SearchServiceClient
	telemetry chroniclev1.TelemetryServiceClient
	sent      atomic.Int64
}

func (r *rig) UploadSessions(ctx context.Context, request *chroniclev1.UploadSessionsRequest, options ...grpc.CallOption) (*chroniclev1.UploadSessionsResponse, error) {
	for _, upload := range request.GetUploads() {
		r.sent.Add(int64(len(upload.GetTurns())))
	}
	return r.IngestServiceClient.UploadSessions(ctx, request, options...)
}

func newRig(t *testing.T) *rig {
	settings := config.Default()
	settings.Home = t.TempDir()
	services, err := host.Open(t.Context(), settings, slog.New(slog.DiscardHandler), time.Now)
	require.NoError(t, err)
	t.Cleanup(func() { services.Close() })
	r := &rig{IngestServiceClient: chroniclev1.NewIngestServiceClient(services.Conn()), search: chroniclev1.NewSearchServiceClient(services.Conn())}
	r.telemetry = chroniclev1.NewTelemetryServiceClient(services.Conn())
	r.Indexer = &Indexer{
		Home: settings.Home, StoreID: services.StoreID(), MachineID: "m", Ingest: r, Sources: all.Sources(), Keep: sources.Keep{Prompt: settings.Keep.Prompt, Response: settings.Keep.Response},
		Machine: sources.Machine{OS: runtime.GOOS, Home: t.TempDir(), Getenv: func(string) string { return "" }},
	}
	return r
}

// say appends prompts to a session's log.
func (r *rig) say(t *testing.T, id string, prompts ...string) {
	path := filepath.Join(r.Machine.Home, ".copilot", "session-state", id, "events.jsonl")
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	log, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	require.NoError(t, err)
	defer log.Close()
	for _, prompt := range prompts {
		fmt.Fprintf(log, `{"type":"user.message","data":{"content":%q},"timestamp":%q}`+"\n", prompt, time.Now().Format(time.RFC3339Nano))
	}
}

func (r *rig) prompts(id string) (prompts []string) {
	got, _ := r.search.GetSession(context.Background(), &chroniclev1.GetSessionRequest{Id: id})
	for _, turn := range got.GetTurns() {
		prompts = append(prompts, turn.GetPrompt())
	}
	return prompts
}

// run returns the number of turns sent.
func (r *rig) run(t *testing.T, o Options) int {
	report, err := r.Run(t.Context(), o)
	require.NoError(t, err)
	require.Empty(t, report.Problems)
	return int(r.sent.Swap(0))
}

func TestAFollowedLogSendsOnlyItsNewTurns(t *testing.T) {
	r := newRig(t)
	r.Follow()
	r.say(t, "s1", "a", "b", "c")
	assert.Equal(t, 3, r.run(t, Options{}))
	r.say(t, "s1", "d")
	assert.Equal(t, 1, r.run(t, Options{}))
	assert.Equal(t, []string{"a", "b", "c", "d"}, r.prompts("s1"))

	_, err := r.WithdrawSessions(t.Context(), &chroniclev1.WithdrawSessionsRequest{Ids: []string{"s1"}})
	require.NoError(t, err)
	r.say(t, "s1", "e")
	r.run(t, Options{})
	assert.Equal(t, []string{"a", "b", "c", "d", "e"}, r.prompts("s1"), "turns that the store lost are sent again")
}

func TestOnlyTheChangedSessionsOfAStoreAreSent(t *testing.T) {
	r := newRig(t)
	r.say(t, "unused")
	db, err := sql.Open("sqlite", filepath.Join(r.Machine.Home, ".copilot", "session-store.db"))
	require.NoError(t, err)
	defer db.Close()
	exec := func(statements string) {
		_, err := db.ExecContext(t.Context(), statements)
		require.NoError(t, err)
	}
	exec(`PRAGMA journal_mode = WAL; CREATE TABLE sessions (id); CREATE TABLE turns (session_id, user_message, assistant_response, timestamp);
		INSERT INTO sessions VALUES ('s1'), ('s2'); INSERT INTO turns VALUES ('s1', 'a', NULL, '2026-08-01 09:00:00'), ('s2', 'b', NULL, '2026-08-01 09:00:00')`)
	assert.Equal(t, 2, r.run(t, Options{}))
	exec(`UPDATE turns SET assistant_response = 'ok' WHERE session_id = 's2'`)
	assert.Equal(t, 1, r.run(t, Options{}))
	assert.Equal(t, []string{"s1", "s2"}, r.Imported()["session-store"])
	assert.Equal(t, 2, r.run(t, Options{Force: true}))
}

func TestWatchSeesNewFoldersAndNewTurns(t *testing.T) {
	r := newRig(t)
	r.Follow()
	ctx, stop := context.WithCancel(t.Context())
	updated, ended := make(chan struct{}, 100), make(chan error)
	go func() {
		ended <- r.Watch(ctx, func() []string { return nil }, func() bool {
			_, err := r.Run(ctx, Options{})
			updated <- struct{}{}
			return err == nil
		})
	}()
	<-updated
	for i, id := range []string{"s1", "s2", "s1"} { // at first not even the agent's folder is there
		r.say(t, id, strconv.Itoa(i))
		// The wait is well short of a sweep, so only an event can end it.
		require.Eventually(t, func() bool { return slices.Contains(r.prompts(id), strconv.Itoa(i)) }, sweepOften-time.Second, 20*time.Millisecond)
	}
	stop()
	assert.NoError(t, <-ended)
}
