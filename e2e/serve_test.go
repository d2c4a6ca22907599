package e2e

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/e2e/cluster"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func TestWithoutAuthenticationOnlyThisMachineIsServed(t *testing.T) {
	laptop := cluster.NewLaptop(t)
	for _, flag := range []string{"--http", "--grpc"} {
		_, stderr, err := laptop.Try("serve", flag, "0.0.0.0:0")
		require.Error(t, err)
		assert.Contains(t, stderr, "CHRONICLE_AUTH_SECRET")
	}

	server := cluster.Serve(t, laptop.Env, "--http", "127.0.0.1:0")
	url, token := "http://"+server.Address("http")+"/v1/sessions", laptop.ServeToken()
	assert.Equal(t, http.StatusForbidden, cluster.Do(http.MethodGet, url, token, nil, "Host", "rebound.example.com").Status)
	assert.Equal(t, http.StatusForbidden, cluster.Do(http.MethodGet, url, token, nil, "Origin", "https://other.example.com").Status)
	assert.Empty(t, server.Address("grpc"), "it listens only where it was told to")
	assert.NoError(t, server.Stop())
}

func TestWithoutAuthenticationCallersNeedTheServersToken(t *testing.T) {
	log := logtest.Said("the godwit errand")
	laptop := cluster.NewLaptop(t, "CHRONICLE_GATEWAY_RATE_LIMIT=1", "CHRONICLE_GATEWAY_RATE_BURST=1").Write(log)
	server := cluster.Serve(t, laptop.Env, "--http", "127.0.0.1:0", "--grpc", "127.0.0.1:0")
	url, token := "http://"+server.Address("http"), laptop.ServeToken()
	found := func() bool {
		return bytes.Contains(cluster.Get(url+"/v1/search?query=godwit", token).Body, []byte(log.ID))
	}
	require.Eventually(t, found, 30*time.Second, 20*time.Millisecond, "it imports by itself")

	conn, err := grpc.NewClient(server.Address("grpc"), grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	defer conn.Close()
	overGRPC := func(token string) codes.Code {
		ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+token)
		_, err := chroniclev1.NewSearchServiceClient(conn).GetSession(ctx, &chroniclev1.GetSessionRequest{Id: log.ID})
		return status.Code(err)
	}
	for _, wrong := range []string{"", token[:len(token)-1]} {
		for _, route := range []string{
			"GET /v1/sessions/" + log.ID, "DELETE /v1/sessions/" + log.ID, "POST /v1/traces", "POST /mcp",
			"GET /sessions/" + log.ID, "POST /sessions/" + log.ID + "/delete",
		} {
			method, path, _ := strings.Cut(route, " ")
			refused := cluster.Do(method, url+path, wrong, nil)
			assert.Equal(t, http.StatusUnauthorized, refused.Status, route)
			assert.Contains(t, string(refused.Body), "serve.token", route)
		}
		assert.Equal(t, codes.Unauthenticated, overGRPC(wrong))
	}

	assert.Equal(t, codes.OK, overGRPC(token))
	assert.Equal(t, http.StatusOK, cluster.Get(url+"/readyz", "").Status)
	assert.Equal(t, http.StatusOK, cluster.Do(http.MethodPost, url+"/v1/traces", token, []byte("{}"), "Content-Type", "application/json").Status)
	_, port, _ := strings.Cut(server.Address("http"), ":")
	assert.Contains(t, string(cluster.Do(http.MethodGet, url+"/", "", nil, "Cookie", "chronicle-"+port+"-token-0="+token).Body), "godwit")
	assert.NotContains(t, server.Log(), token)

	require.NoError(t, server.Stop())
	server.Start()
	assert.True(t, found(), "the token outlasts a restart")
}
