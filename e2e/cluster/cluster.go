package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	"github.com/chronicle/chronicle/client/remote"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

// Options describes a cluster.
type Options struct {
	// Env is added to every service's environment, and overrides the rest.
	Env []string
	// Replicas is the number of each service but the gateway. It is one by default.
	Replicas int
}

// A Cluster is the four services as separate processes, on the real Elasticsearch and Redis.
type Cluster struct {
	// URL is the gateway's.
	URL string
	// Services has the replicas of each role.
	Services map[string][]*Process
	// Env is what all the services share, and Prefix the start of their indices' names.
	Env    []string
	Prefix string

	t testing.TB
}

// BaseEnv is the environment of a process that has a home of its own and knows of nothing else.
func BaseEnv(t testing.TB) []string {
	home := t.TempDir()
	cache, _ := os.UserCacheDir() // downloads are shared; without the folder each test makes its own
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "CHRONICLE_HOME=" + home + "/chronicle", "XDG_CACHE_HOME=" + cache,
		"TZ=UTC", "CHRONICLE_GITHUB_LOOKUP=false", "CHRONICLE_EMBEDDING_ENABLED=false",
	}
}

// Start starts a cluster with indices of its own, and removes it with the test.
func Start(t testing.TB, o Options) *Cluster {
	t.Helper()
	engine := enginetest.Elasticsearch(t)
	c := &Cluster{t: t, Services: map[string][]*Process{}, Prefix: "e2e-" + strings.ToLower(rand.Text()[:10])}
	t.Cleanup(func() { DropIndices(t, engine, c.Prefix) })
	c.Env = slices.Concat(BaseEnv(t), []string{
		"CHRONICLE_AUTH_SECRET=" + rand.Text() + rand.Text(), "CHRONICLE_REDIS_URL=" + enginetest.Redis(t),
		"CHRONICLE_ELASTICSEARCH_URL=" + engine, "CHRONICLE_ELASTICSEARCH_INDEX_PREFIX=" + c.Prefix,
		"CHRONICLE_GATEWAY_RATE_LIMIT=0", "CHRONICLE_LISTEN_METRICS=127.0.0.1:0",
	}, o.Env)
	for _, role := range []string{"search", "ingest", "insights"} {
		var addresses []string
		for range cmp.Or(o.Replicas, 1) {
			p := Serve(t, c.Env, role, "--grpc", "127.0.0.1:0")
			c.Services[role], addresses = append(c.Services[role], p), append(addresses, p.Address("grpc"))
		}
		c.Env = append(slices.Clip(c.Env), "CHRONICLE_PEERS_"+strings.ToUpper(role)+"="+strings.Join(addresses, ","))
	}
	gateway := Serve(t, c.Env, "gateway", "--http", "127.0.0.1:0")
	c.Services["gateway"], c.URL = []*Process{gateway}, "http://"+gateway.Address("http")
	c.AwaitReady()
	return c
}

// AwaitReady waits until the gateway says that it can answer.
func (c *Cluster) AwaitReady() {
	c.t.Helper()
	require.Eventually(c.t, func() bool { return Get(c.URL+"/readyz", "").Status == http.StatusOK }, time.Minute, 50*time.Millisecond)
}

// DropIndices deletes the indices whose names start with a prefix.
func DropIndices(t testing.TB, engine, prefix string) {
	var indices map[string]any
	require.NoError(t, json.Unmarshal(Get(engine+"/"+prefix+"*/_alias", "").Body, &indices))
	for name := range indices {
		Do(http.MethodDelete, engine+"/"+name, "", nil)
	}
}

// Token creates a bootstrap token. Its flags are those of `token create`.
func (c *Cluster) Token(user string, flags ...string) string {
	c.t.Helper()
	operator := &Laptop{t: c.t, Env: c.Env}
	return strings.TrimSpace(operator.Run(append([]string{"token", "create", "--user", user}, flags...)...))
}

// Laptop returns a new laptop that syncs to the cluster.
func (c *Cluster) Laptop(token string, env ...string) *Laptop {
	return NewLaptop(c.t, append([]string{"CHRONICLE_SERVER=" + c.URL, "CHRONICLE_TOKEN=" + token}, env...)...)
}

// REST returns a connection that calls RPCs through the gateway.
func (c *Cluster) REST(token string) grpc.ClientConnInterface {
	c.t.Helper()
	conn, err := remote.New(c.URL, func(context.Context) (string, error) { return token, nil }, time.Minute)
	require.NoError(c.t, err)
	return conn
}

// GRPC returns a connection straight to a role's first replica.
func (c *Cluster) GRPC(role, token string) grpc.ClientConnInterface {
	c.t.Helper()
	withToken := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		if token != "" {
			ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
		}
		return invoke(ctx, method, request, reply, conn, options...)
	}
	conn, err := grpc.NewClient(c.Services[role][0].Address("grpc"), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithUnaryInterceptor(withToken))
	require.NoError(c.t, err)
	c.t.Cleanup(func() { conn.Close() })
	return conn
}

// A Reply is an HTTP response. If there was none, its Status is zero and its Body is the cause.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Get is Do for a GET.
func Get(url, token string) Reply { return Do(http.MethodGet, url, token, nil) }

// Do makes an HTTP request. Headers are given as names and values in turn.
func Do(method, url, token string, body []byte, headers ...string) Reply {
	request, err := http.NewRequest(method, url, bytes.NewReader(body))
	if err != nil {
		return Reply{Body: []byte(err.Error())}
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Reply{Body: []byte(err.Error())}
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return Reply{Body: []byte(err.Error())}
	}
	return Reply{Status: response.StatusCode, Header: response.Header, Body: body}
}
