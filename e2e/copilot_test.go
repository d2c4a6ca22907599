package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

// scriptedModel has the agent create a file and then stop. Each call costs 1,000 input tokens.
func scriptedModel(t *testing.T, file string) *httptest.Server {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		choice := `{"delta":{"role":"assistant","content":"Finished."},"finish_reason":"stop"}`
		if !bytes.Contains(request, []byte(`"role":"tool"`)) {
			choice = fmt.Sprintf(`{"delta":{"role":"assistant","tool_calls":[{"index":0,"id":"c1","type":"function","function":{"name":"create","arguments":%q}}]},"finish_reason":"tool_calls"}`,
				fmt.Sprintf(`{"path":%q,"file_text":"x"}`, file))
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, `data: {"id":"m%d","object":"chat.completion.chunk","created":0,"model":"scripted","choices":[{"index":0,%s],`+
			`"usage":{"prompt_tokens":1000,"completion_tokens":10,"total_tokens":1010}}`+"\n\ndata: [DONE]\n\n", len(request), choice[1:])
	}))
	t.Cleanup(model.Close)
	return model
}

func testRealCopilot(t *testing.T, c *cluster.Cluster, token string) {
	program := enginetest.Program(t, "copilot")
	laptop := c.Laptop(token)
	run := func(t *testing.T, id string, env ...string) *chroniclev1.GetSessionResponse {
		model := scriptedModel(t, filepath.Join(laptop.Home, id+".go"))
		copilot := exec.CommandContext(t.Context(), program, "--no-auto-update", "--disable-client-telemetry", "--allow-all-tools", "--session-id", id, "-p", "Limit the retries")
		copilot.Dir, copilot.Env = laptop.Home, slices.Concat(laptop.Env, env, []string{
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=scripted", "COPILOT_PROVIDER_BASE_URL=" + model.URL + "/v1",
			"OTEL_EXPORTER_OTLP_ENDPOINT=" + c.URL, "OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer " + token,
		})
		output, err := copilot.CombinedOutput()
		require.NoError(t, err, "%s", output)
		var got *chroniclev1.GetSessionResponse
		require.EventuallyWithT(t, func(collect *assert.CollectT) {
			got, _ = sessionOn(t, c, token, id)
			assert.Equal(collect, []int64{1, 2000}, []int64{int64(len(got.GetTurns())), got.GetSession().GetUsage().GetInputTokens()})
		}, 30*time.Second, 100*time.Millisecond)
		return got
	}

	t.Run("exports JSON with its content", func(t *testing.T) {
		got := run(t, "00000000-0000-4000-8000-000000000001", "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true")
		assert.Equal(t, []any{"copilot-cli", "Limit the retries", "Finished.", true}, []any{got.Session.Agent, got.Turns[0].Prompt, got.Turns[0].Response, got.Session.Files[0].Edited})
	})

	t.Run("exports protobuf without it, and its hook brings the log", func(t *testing.T) {
		const id = "00000000-0000-4000-8000-000000000002"
		got := run(t, id, "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf")
		assert.Equal(t, []string{"", "create"}, []string{got.Turns[0].Prompt, got.Turns[0].ToolCalls[0].Name})

		laptop.Run("setup")
		run(t, "00000000-0000-4000-8000-000000000003")
		require.EventuallyWithT(t, func(collect *assert.CollectT) {
			got, _ = sessionOn(t, c, token, id)
			require.Len(collect, got.GetTurns(), 1)
			assert.Equal(collect, []any{"Limit the retries", int64(2000)}, []any{got.Turns[0].Prompt, got.Session.Usage.GetInputTokens()})
		}, 30*time.Second, 100*time.Millisecond)
		awaitHooks(t, laptop)
	})
}

// awaitHooks waits until no hook's worker is at work or waiting, so that none outlives the test.
func awaitHooks(t *testing.T, laptop *cluster.Laptop) {
	for _, name := range []string{"hook-waiting.lock", "hook.lock"} {
		lock, err := os.Open(filepath.Join(laptop.Home, "chronicle", name))
		require.NoError(t, err)
		require.NoError(t, errors.Join(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX), lock.Close()))
	}
}
