package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

// A realAgent is an agent's own program on a laptop, whose model has it create retry.go in the folder shop.
type realAgent struct {
	*cluster.Laptop
	t              *testing.T
	program, model string
}

func newRealAgent(t *testing.T, laptop *cluster.Laptop, program, tool string, arguments map[string]string) realAgent {
	a := realAgent{laptop, t, enginetest.Program(t, program), scriptedModel(t, tool, arguments).URL}
	a.write("shop/README.md", "")
	return a
}

func (a realAgent) write(name, text string) {
	path := filepath.Join(a.Home, name)
	require.NoError(a.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(a.t, os.WriteFile(path, []byte(text), 0o600))
}

// ask runs the agent, with its prompt as the last argument.
func (a realAgent) ask(env []string, args ...string) {
	command := exec.CommandContext(a.t.Context(), a.program, append(args, "Limit the retries")...)
	command.Dir = filepath.Join(a.Home, "shop")
	command.Env = slices.Concat(a.Env, env, []string{"PWD=" + command.Dir, "HTTPS_PROXY=" + a.model, "NO_PROXY=127.0.0.1"})
	output, err := command.CombinedOutput()
	require.NoError(a.t, err, "%s", output)
}

// awaitWork waits until a server has one session of an agent's, with all that the scripted model had it do.
func awaitWork(t *testing.T, c *cluster.Cluster, token, agent string) (got *chroniclev1.GetSessionResponse) {
	require.EventuallyWithT(t, func(collect *assert.CollectT) {
		listed, err := chroniclev1.NewSearchServiceClient(c.REST(token)).ListSessions(t.Context(), &chroniclev1.ListSessionsRequest{Agent: agent})
		require.NoError(collect, err)
		require.Len(collect, listed.GetSessions(), 1)
		got, _ = sessionOn(t, c, token, listed.GetSessions()[0].GetId())
		require.Len(collect, got.GetTurns(), 1)
		require.Len(collect, got.Session.GetFiles(), 1)
		file, used := got.Session.Files[0], got.Session.GetUsage()
		assert.Equal(collect, []any{"Limit the retries", "retry.go", true, int64(2000), int64(20)},
			[]any{got.Turns[0].Prompt, filepath.Base(file.Path), file.Edited, used.GetInputTokens(), used.GetOutputTokens()})
	}, 30*time.Second, 100*time.Millisecond)
	return got
}

// Nothing but the hook that setup installs brings these sessions to the server.
func TestRealAgentsAreCaptured(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	token := c.Token("alice")

	t.Run("Gemini CLI", func(t *testing.T) {
		a := newRealAgent(t, c.Laptop(token), "gemini", "write_file", map[string]string{"file_path": "retry.go", "content": "package shop"})
		a.write(".gemini/settings.json", `{"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false},"privacy":{"usageStatisticsEnabled":false},
			"security":{"auth":{"selectedType":"gemini-api-key"},"folderTrust":{"enabled":false}},"model":{"name":"gemini-2.5-pro"}}`)
		a.Run("setup")
		a.ask([]string{"GEMINI_API_KEY=none", "GOOGLE_GEMINI_BASE_URL=" + a.model}, "--yolo", "-p")
		assert.Equal(t, "Finished.", awaitWork(t, c, token, "gemini-cli").Turns[0].Response)
		awaitHooks(t, a.Laptop)
	})

	t.Run("OpenCode", func(t *testing.T) {
		a := newRealAgent(t, c.Laptop(token), "opencode", "write", map[string]string{"filePath": "retry.go", "content": "package shop"})
		a.write(".config/opencode/opencode.json", `{"autoupdate":false,"share":"disabled","model":"scripted/m",
			"provider":{"scripted":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"`+a.model+`/v1"},"models":{"m":{}}}}}`)
		a.Run("setup")
		a.ask([]string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true"}, "run")
		assert.Equal(t, "Finished.", awaitWork(t, c, token, "opencode").Turns[0].Response)
		awaitHooks(t, a.Laptop)
	})
}

// awaitTelemetryAndLog checks that an agent's telemetry gives its session, and that its log then adds no usage.
func awaitTelemetryAndLog(a realAgent, c *cluster.Cluster, token, agent string) {
	assert.Empty(a.t, awaitWork(a.t, c, token, agent).Session.Cwd, "telemetry has none")
	a.Run("sync")
	assert.True(a.t, strings.HasSuffix(awaitWork(a.t, c, token, agent).Session.Cwd, "shop"))
}

func testRealClaudeCode(t *testing.T, c *cluster.Cluster, token string) {
	laptop := c.Laptop(token)
	a := newRealAgent(t, laptop, "claude", "Write", map[string]string{"file_path": filepath.Join(laptop.Home, "shop", "retry.go"), "content": "package shop"})
	a.ask([]string{
		"ANTHROPIC_BASE_URL=" + a.model, "ANTHROPIC_AUTH_TOKEN=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_ENABLE_TELEMETRY=1", "OTEL_LOGS_EXPORTER=otlp", "OTEL_LOG_USER_PROMPTS=1", "OTEL_LOG_TOOL_DETAILS=1",
		"CLAUDE_CODE_ENHANCED_TELEMETRY_BETA=1", "OTEL_TRACES_EXPORTER=otlp",
		"OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf", "OTEL_EXPORTER_OTLP_ENDPOINT=" + c.URL, "OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer " + token,
	}, "--permission-mode", "acceptEdits", "-p")
	awaitTelemetryAndLog(a, c, token, "claude-code")
}

// newRealCodex returns a Codex that exports its events to a server.
func newRealCodex(t *testing.T, c *cluster.Cluster, token string) realAgent {
	a := newRealAgent(t, c.Laptop(token), "codex", "exec_command", map[string]string{
		"cmd": "apply_patch <<'END'\n*** Begin Patch\n*** Add File: retry.go\n+package shop\n*** End Patch\nEND",
	})
	a.write(".codex/config.toml", `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
model_providers.scripted = { name = "scripted", base_url = "`+a.model+`/v1" }

[otel]
log_user_prompt = true
metrics_exporter = "none"
exporter.otlp-http = { endpoint = "`+c.URL+`/v1/logs", protocol = "json", headers = { Authorization = "Bearer `+token+`" } }
`)
	return a
}

var codexExec = []string{"exec", "--skip-git-repo-check", "--sandbox", "danger-full-access"}

func testRealCodex(t *testing.T, c *cluster.Cluster, token string) {
	a := newRealCodex(t, c, token)
	a.ask(nil, codexExec...)
	awaitTelemetryAndLog(a, c, token, "codex")
}

// A review runs in a thread of its own, and only the log says whose that is.
func testRealCodexReview(t *testing.T, c *cluster.Cluster, token string) {
	a := newRealCodex(t, c, token)
	a.ask(nil, append(codexExec, "review")...)
	onlySession := func(t require.TestingT) *chroniclev1.Session {
		listed, err := chroniclev1.NewSearchServiceClient(c.REST(token)).ListSessions(a.t.Context(), &chroniclev1.ListSessionsRequest{})
		require.NoError(t, err)
		require.Len(t, listed.GetSessions(), 1)
		session := listed.GetSessions()[0]
		require.Equal(t, []any{int32(1), int64(2000)}, []any{session.GetTurnCount(), session.GetUsage().GetInputTokens()})
		return session
	}
	require.EventuallyWithT(t, func(collect *assert.CollectT) { onlySession(collect) }, 30*time.Second, 100*time.Millisecond)
	thread := onlySession(t).GetId()
	a.Run("sync")
	assert.NotEqual(t, thread, onlySession(t).GetId())
}
