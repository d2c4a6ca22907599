package github_test

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/redact"
)

// gitHub stands in for an Enterprise server, with replies as GitHub documents them.
type gitHub struct {
	*httptest.Server
	mu      sync.Mutex
	replies map[string]string
	// once has failures, each given a single time in place of a reply.
	once  map[string]http.HandlerFunc
	asked []string
}

func newGitHub(t *testing.T) *gitHub {
	g := &gitHub{once: map[string]http.HandlerFunc{}}
	g.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		key := strings.TrimPrefix(r.URL.Path, "/api/v3")
		if r.URL.Query().Has("is_archived") {
			key += "?archived"
		} else if page := r.URL.Query().Get("page"); page > "1" {
			key += "?" + page
		}
		g.asked = append(g.asked, key)
		assert.Equal(t, "Bearer t0ken", r.Header.Get("Authorization"))
		if fail := g.once[key]; fail != nil {
			delete(g.once, key)
			fail(w, r)
			return
		}
		if g.replies[key+"?2"] != "" {
			w.Header().Set("Link", fmt.Sprintf(`<%s%s?page=2>; rel="next"`, g.URL, r.URL.Path))
		}
		if g.replies[key] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, cmp.Or(g.replies[key], `{"message":"Not Found"}`))
	}))
	t.Cleanup(g.Close)

	const pull = `{"id":900,"number":482,"title":"Round refunds","state":"closed","merged_at":"2026-08-01T12:00:00Z","head":{"ref":"copilot/round"}}`
	g.replies = map[string]string{
		"/agents/tasks":          `{"tasks":[{"id":"t1","state":"completed","updated_at":"2026-08-01T10:00:00Z"}]}`,
		"/agents/tasks?2":        `{"tasks":[{"id":"t2","state":"failed","updated_at":"2026-07-01T10:00:00Z"}]}`,
		"/agents/tasks?archived": `{"tasks":[]}`,
		"/agents/tasks/t1": `{"id":"t1","name":"Round refunds","html_url":"https://github.example/acme/shop/tasks/t1","repository":{"id":7},
			"artifacts":[{"provider":"github","type":"pull","data":{"id":900}},{"provider":"github","type":"branch","data":{"head_ref":"copilot/round"}}],
			"sessions":[
				{"id":"s2","state":"cancelled","created_at":"2026-08-01T10:00:00Z","prompt":"and the docs"},
				{"id":"s1","state":"completed","created_at":"2026-08-01T09:00:00Z","completed_at":"2026-08-01T09:10:00Z","prompt":"round half-even, password=hunter2hunter2"}]}`,
		"/agents/tasks/t2":            `{"id":"t2","name":"Old","sessions":[{"id":"s3","state":"failed","created_at":"2026-07-01T09:00:00Z","error":{"message":"no runner"}}]}`,
		"/repositories/7":             `{"id":7,"full_name":"acme/shop"}`,
		"/repos/acme/shop/pulls":      "[" + pull + "]",
		"/api/graphql":                `{"data":{"viewer":{"copilotEndpoints":{"api":"` + g.URL + `/copilot"}}}}`,
		"/copilot/agents/sessions/s1": `{"id":"s1","premium_requests":1}`,
		"/copilot/agents/sessions/s1/logs": `data: {"id":"m1","object":"chat.completion.chunk","created":1785574900,"model":"m","usage":{"prompt_tokens":900,"completion_tokens":30},` +
			`"choices":[{"delta":{"content":"ok","tool_calls":[{"id":"1","function":{"name":"create","arguments":"{\"path\":\"/home/runner/work/shop/shop/round.go\"}"}}]}}]}` + "\n\n" +
			`data: {"id":"m2","object":"chat.completion.chunk","choices":[{"delta":{"content":"[copilot/round 4be91c7] Round","tool_calls":[{"id":"2","function":{"name":"report_progress"}}]}}]}`,

		"/search/issues":                       `{"items":[{"id":50,"number":3,"repository_url":"https://x/repos/acme/sealed","updated_at":"2026-08-02T00:00:00Z"}]}`,
		"/search/issues?2":                     `{"items":[{"id":51,"number":482,"repository_url":"https://x/repos/acme/shop","updated_at":"2026-08-01T12:00:00Z"}]}`,
		"/repos/acme/shop/pulls/482":           pull,
		"/repos/acme/shop/pulls/482/reviews":   `[{"id":1,"user":{"login":"alice"},"body":"fine","submitted_at":"2026-08-01T10:30:00Z"}]`,
		"/repos/acme/shop/pulls/482/reviews?2": `[{"id":2,"user":{"login":"copilot-pull-request-reviewer[bot]"},"body":"Overview","submitted_at":"2026-08-01T11:00:00Z"}]`,
		"/repos/acme/shop/pulls/482/comments":  `[{"pull_request_review_id":2,"path":"round.go","line":9,"body":"This overflows."},{"pull_request_review_id":1,"path":"a.go","body":"nit"}]`,
	}
	return g
}

func refuse(code int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		http.Error(w, `{"message":"refused"}`, code)
	}
}

func open(t *testing.T, g *gitHub, turnOn func(*config.GitHub)) *laptop.Laptop {
	settings := config.Default()
	settings.Home, settings.GitHub.URL = t.TempDir(), g.URL
	turnOn(&settings.GitHub)
	getenv := func(name string) string { return map[string]string{"GH_ENTERPRISE_TOKEN": "t0ken"}[name] }
	l, err := laptop.Open(t.Context(), laptop.Options{Settings: settings, Machine: sources.Machine{Getenv: getenv}, Now: time.Now, Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func pull(t *testing.T, g *gitHub, l *laptop.Laptop) (sessions int, problem string) {
	g.asked = nil
	var done laptop.Reindexed
	require.NoError(t, l.Pull(t.Context(), false, &done))
	for _, p := range done.Problems {
		problem += p.Cause
	}
	return int(done.After.GetSessionCount()), problem
}

func show(t *testing.T, l *laptop.Laptop, id string) *chroniclev1.GetSessionResponse {
	got, err := chroniclev1.NewSearchServiceClient(l.Local()).GetSession(t.Context(), &chroniclev1.GetSessionRequest{Id: id})
	require.NoError(t, err)
	return got
}

func codingAgent(s *config.GitHub) { s.CodingAgent = true }

func TestTasks(t *testing.T) {
	g := newGitHub(t)
	g.once["/agents/tasks?2"], g.once["/api/graphql"] = refuse(http.StatusTooManyRequests, "Retry-After", "0"), refuse(http.StatusBadGateway)
	l := open(t, g, codingAgent)
	sessions, problem := pull(t, g, l)
	require.Equal(t, []any{2, ""}, []any{sessions, problem})

	got := show(t, l, "t1")
	s := got.Session
	assert.Equal(t, []string{"coding-agent", "acme/shop", "copilot/round", "copilot --resume=t1"}, []string{s.Agent, s.Repository, s.Branch, s.ResumeCommand})
	assert.Equal(t, []any{int64(900), 1.0, "round.go"}, []any{s.Usage.GetInputTokens(), s.Usage.GetPremiumRequests(), s.Files[0].Path})
	assert.Equal(t, []any{"482", true, chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED, "4be91c7"}, []any{s.Refs[0].Value, s.Refs[0].Made, s.Refs[0].State, s.Refs[1].Value})
	assert.Equal(t, []string{"round half-even, password=" + redact.Mask, "and the docs"}, []string{got.Turns[0].Prompt, got.Turns[1].Prompt})
	assert.Equal(t, "https://github.example/acme/shop/tasks/t1", got.Turns[0].Attachments[0].Name)
	assert.Equal(t, "no runner", show(t, l, "t2").Turns[0].Error)

	pull(t, g, l)
	assert.Equal(t, []string{"/agents/tasks", "/agents/tasks?2", "/agents/tasks?archived"}, g.asked, "nothing has changed")
}

func TestALongRateLimitStopsThePullAndLosesNothing(t *testing.T) {
	g := newGitHub(t)
	g.once["/agents/tasks/t2"] = refuse(http.StatusForbidden, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
	l := open(t, g, codingAgent)
	sessions, problem := pull(t, g, l)
	assert.Equal(t, 1, sessions)
	assert.Contains(t, problem, "rate limit holds until")

	sessions, problem = pull(t, g, l)
	assert.Equal(t, []any{2, ""}, []any{sessions, problem})
	assert.NotContains(t, g.asked, "/agents/tasks/t1")
}

func TestTasksGoWithoutLogsThatAreRefused(t *testing.T) {
	g := newGitHub(t)
	g.once["/copilot/agents/sessions/s1"] = refuse(http.StatusUnauthorized)
	sessions, problem := pull(t, g, open(t, g, codingAgent))
	assert.Equal(t, 2, sessions)
	assert.Contains(t, problem, "without their logs")
}

func TestReviews(t *testing.T) {
	g := newGitHub(t)
	l := open(t, g, func(s *config.GitHub) { s.CodeReview = true })
	sessions, problem := pull(t, g, l)
	assert.Equal(t, 1, sessions)
	assert.Contains(t, problem, "404 to /api/v3/repos/acme/sealed/pulls/3/reviews")

	got := show(t, l, "review-51")
	require.Len(t, got.Turns, 1)
	assert.Equal(t, "round.go:9\nThis overflows.\n\nOverview", got.Turns[0].Response)
	assert.Equal(t, []any{"code-review", "round.go", "482", false}, []any{got.Session.Agent, got.Session.Files[0].Path, got.Session.Refs[0].Value, got.Session.Refs[0].Made})

	pull(t, g, l)
	assert.Equal(t, []string{"/search/issues", "/repos/acme/sealed/pulls/3/reviews", "/search/issues?2"}, g.asked, "only what failed is asked again")
}
