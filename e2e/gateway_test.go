package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// upload is a session with a turn for each prompt, an hour ago.
func upload(id string, prompts ...string) *chroniclev1.Upload {
	u := &chroniclev1.Upload{Copy: &chroniclev1.Copy{
		Source: "test", Machine: "test", Fidelity: chroniclev1.Fidelity_FIDELITY_LOG,
		Session: &chroniclev1.Session{Id: id, Agent: "copilot-cli", Repository: "acme/shop", Branch: "main"},
	}}
	for i, prompt := range prompts {
		at := timestamppb.New(time.Now().Add(-time.Hour + time.Duration(i)*time.Second))
		u.Turns = append(u.Turns, &chroniclev1.Turn{Time: at, Prompt: prompt, Repository: "acme/shop", Branch: "main"})
	}
	return u
}

func batch(uploads ...*chroniclev1.Upload) *chroniclev1.UploadSessionsRequest {
	return &chroniclev1.UploadSessionsRequest{Uploads: uploads}
}

func TestGateway(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Env: []string{"CHRONICLE_GATEWAY_CORS_ORIGINS=https://tools.example.com"}})
	token := c.Token("alice")
	ingest := chroniclev1.NewIngestServiceClient(c.REST(token))

	t.Run("one invalid session is rejected by name and the rest are stored", func(t *testing.T) {
		timeless := upload("timeless", "x")
		timeless.Turns[0].Time = nil
		reply, err := ingest.UploadSessions(t.Context(), batch(upload("good", "the avocet job"), upload("bad id", "x"), timeless))
		require.NoError(t, err)
		var said []string
		for _, result := range reply.GetResults() {
			said = append(said, result.GetSessionId()+" "+result.GetOutcome().String())
		}
		assert.Equal(t, []string{"good UPLOAD_OUTCOME_STORED", "bad id UPLOAD_OUTCOME_REJECTED", "timeless UPLOAD_OUTCOME_REJECTED"}, said)
		assert.Contains(t, reply.GetResults()[2].GetReason(), "turns[0].time")
	})

	t.Run("the server filters secrets whatever the client claims", func(t *testing.T) {
		secret := "ghp_" + strings.Repeat("aB3xZ9", 2) + "Qw7Lk2Mn8Rt5Yp1Vc4Hs6Jd0"
		u := upload("leaky", "push with "+secret)
		u.Turns[0].FilterVersion, u.Turns[0].Hash, u.Copy.TurnHashes = "anything", 7, []uint64{7}
		_, err := ingest.UploadSessions(t.Context(), batch(u))
		require.NoError(t, err)
		shown := cluster.Get(c.URL+"/v1/sessions/leaky", token)
		assert.Contains(t, string(shown.Body), "push with")
		assert.NotContains(t, string(shown.Body), secret)
	})

	t.Run("the command line prints the same JSON", func(t *testing.T) {
		assert.JSONEq(t, string(cluster.Get(c.URL+"/v1/search?query=avocet", token).Body), c.Laptop(token).Run("search", "avocet", "--json"))
	})

	t.Run("input past a limit is refused with a standard body", func(t *testing.T) {
		var bomb bytes.Buffer
		zipper := gzip.NewWriter(&bomb)
		_, err := zipper.Write(bytes.Repeat([]byte(" "), 64<<20))
		require.NoError(t, err)
		require.NoError(t, zipper.Close())
		post := func(body []byte, headers ...string) cluster.Reply {
			return cluster.Do(http.MethodPost, c.URL+"/v1/uploads", token, body, headers...)
		}
		for cause, refusal := range map[string]struct {
			reply  cluster.Reply
			status int
		}{
			"16 MiB":     {post(bomb.Bytes(), "Content-Encoding", "gzip"), 413},
			"gzip":       {post([]byte("{}"), "Content-Encoding", "br"), 415},
			"be read":    {post([]byte("not zipped at all"), "Content-Encoding", "gzip"), 400},
			"500":        {post([]byte(`{"uploads":[` + strings.Repeat("{},", 500) + `{}]}`)), 400},
			"depth":      {post([]byte(`{"uploads":` + strings.Repeat("[", 1<<20))), 400},
			"2000":       {cluster.Get(c.URL+"/v1/search?query="+strings.Repeat("a", 2001), token), 400},
			"1000":       {cluster.Get(c.URL+"/v1/sessions?limit=1001", token), 400},
			"page_token": {cluster.Get(c.URL+"/v1/sessions?page_token=nonsense", token), 400},
			"Mars":       {cluster.Get(c.URL+"/v1/standup?tz=Mars", token), 400},
			"Not Found":  {cluster.Get(c.URL+"/v1/nothing", token), 404},
			"token":      {cluster.Do(http.MethodPost, c.URL+"/v1/uploads", "", []byte("{}")), 401},
		} {
			var body struct {
				Code    int
				Message string
			}
			require.NoError(t, json.Unmarshal(refusal.reply.Body, &body), cause)
			assert.Equal(t, refusal.status, refusal.reply.Status, cause)
			assert.NotZero(t, body.Code, cause)
			assert.Contains(t, body.Message, cause)
		}
	})

	t.Run("OpenAPI is served, compressed", func(t *testing.T) {
		assert.Contains(t, string(cluster.Get(c.URL+"/openapi.json", "").Body), `"/v1/standup"`)
		assert.Equal(t, "gzip", cluster.Do(http.MethodGet, c.URL+"/openapi.json", "", nil, "Accept-Encoding", "gzip").Header.Get("Content-Encoding"))
	})

	t.Run("CORS allows only the listed origins", func(t *testing.T) {
		for origin, allowed := range map[string]string{"https://tools.example.com": "https://tools.example.com", "https://other.example.com": ""} {
			reply := cluster.Do(http.MethodOptions, c.URL+"/v1/search", "", nil, "Origin", origin, "Access-Control-Request-Method", "GET", "Access-Control-Request-Headers", "authorization")
			assert.Equal(t, allowed, reply.Header.Get("Access-Control-Allow-Origin"))
		}
	})

	t.Run("each user's rate is shared by replicas, and holds without Redis", func(t *testing.T) {
		limited := func(env ...string) string {
			env = append(append(c.Env[:len(c.Env):len(c.Env)], "CHRONICLE_GATEWAY_RATE_LIMIT=1", "CHRONICLE_GATEWAY_RATE_BURST=2"), env...)
			return "http://" + cluster.Serve(t, env, "gateway", "--http", "127.0.0.1:0").Address("http") + "/v1/policy"
		}
		first, second, alone := limited(), limited(), limited("CHRONICLE_REDIS_URL=redis://"+closedAddress(t))
		for _, pair := range [][2]string{{first, second}, {alone, alone}} {
			hasty := c.Token("hasty-" + c.Prefix + pair[0][len(pair[0])-15:len(pair[0])-10])
			require.Eventually(t, func() bool { return cluster.Get(pair[0], hasty).Status == http.StatusTooManyRequests }, 30*time.Second, time.Millisecond)
			refused := cluster.Get(pair[1], hasty)
			if refused.Status == http.StatusOK { // the second that it had to wait has just passed
				refused = cluster.Get(pair[1], hasty)
			}
			assert.Equal(t, http.StatusTooManyRequests, refused.Status)
			wait, _ := strconv.Atoi(refused.Header.Get("Retry-After"))
			assert.Positive(t, wait)
			assert.Equal(t, http.StatusOK, cluster.Get(pair[1], c.Token("patient-"+c.Prefix)).Status)
		}
	})
}
