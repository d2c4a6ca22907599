package e2e

import (
	"crypto/tls"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/chronicle/chronicle/e2e/cluster"
)

func TestMutualTLSWithRotation(t *testing.T) {
	folder := t.TempDir()
	first := cluster.Certify(t, folder)
	cert, key := filepath.Join(folder, "tls.crt"), filepath.Join(folder, "tls.key")
	c := cluster.Start(t, cluster.Options{Env: []string{
		"CHRONICLE_TLS_CERT_FILE=" + cert, "CHRONICLE_TLS_KEY_FILE=" + key, "CHRONICLE_TLS_CA_FILE=" + cert, "CHRONICLE_TLS_MUTUAL=true",
	}})
	admitted := func(transport credentials.TransportCredentials) bool {
		conn, err := grpc.NewClient(c.Services["search"][0].Address("grpc"), grpc.WithTransportCredentials(transport))
		require.NoError(t, err)
		defer conn.Close()
		_, err = healthv1.NewHealthClient(conn).Check(t.Context(), &healthv1.HealthCheckRequest{})
		return err == nil
	}
	assert.True(t, admitted(credentials.NewTLS(first)))
	assert.False(t, admitted(credentials.NewTLS(&tls.Config{RootCAs: first.RootCAs})), "without a certificate")
	assert.False(t, admitted(insecure.NewCredentials()), "in the clear")

	second := cluster.Certify(t, folder)
	assert.True(t, admitted(credentials.NewTLS(second)))
	assert.False(t, admitted(credentials.NewTLS(&tls.Config{RootCAs: second.RootCAs, Certificates: first.Certificates})), "with the old certificate")

	// The other services, which were not restarted, must connect anew with the new files.
	c.Services["search"][0].Kill()
	c.Services["search"][0].Start()
	token := c.Token("alice")
	require.Eventually(t, func() bool { return cluster.Get(c.URL+"/v1/standup", token).Status == http.StatusOK }, 30*time.Second, 100*time.Millisecond)

	edge := cluster.Serve(t, append(c.Env, "CHRONICLE_GATEWAY_CERT_FILE="+cert, "CHRONICLE_GATEWAY_KEY_FILE="+key), "gateway", "--http", "127.0.0.1:0")
	reply, err := (&http.Client{Transport: &http.Transport{TLSClientConfig: second, ForceAttemptHTTP2: true}}).Get("https://" + edge.Address("http") + "/healthz")
	require.NoError(t, err)
	defer reply.Body.Close()
	assert.Equal(t, http.StatusOK, reply.StatusCode)
}
