package deploy

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

// A kubelet does for the rendered chart what a node would, but on loopback: it mounts volumes as
// folders, resolves secrets and Services, starts the processes and probes them.
type kubelet struct {
	testing.TB
	objects map[string]object
	// renames has pairs of what the chart says and what that is here.
	renames []string

	processes map[string]*cluster.Process
	// url is the gateway's, and inGateway runs commands in its container.
	url       string
	inGateway *cluster.Laptop
}

func (k *kubelet) secret(name, key string) []byte {
	decoded, err := base64.StdEncoding.DecodeString(k.objects["Secret "+name].Data[key])
	require.NoError(k, err)
	return decoded
}

// checkTLS holds a service to the chart's own certificate, under its name in the cluster.
func (k *kubelet) checkTLS(role, address string) {
	const secret = "chronicle-generated-tls"
	identity, err := tls.X509KeyPair(k.secret(secret, "tls.crt"), k.secret(secret, "tls.key"))
	require.NoError(k, err)
	roots := x509.NewCertPool()
	require.True(k, roots.AppendCertsFromPEM(k.secret(secret, "ca.crt")))
	name := "chronicle-" + role + ".history.svc"
	assert.NoError(k, checkHealth(k, address, credentials.NewTLS(&tls.Config{ServerName: name, RootCAs: roots, Certificates: []tls.Certificate{identity}})))
	assert.Error(k, checkHealth(k, address, credentials.NewTLS(&tls.Config{ServerName: name, RootCAs: roots})), "a caller with no certificate")
	assert.Error(k, checkHealth(k, address, insecure.NewCredentials()), "a caller in the clear")
}

func checkHealth(t testing.TB, address string, transport credentials.TransportCredentials) error {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(transport))
	require.NoError(t, err)
	defer conn.Close()
	health, err := healthv1.NewHealthClient(conn).Check(t.Context(), &healthv1.HealthCheckRequest{})
	if err == nil && health.GetStatus() != healthv1.HealthCheckResponse_SERVING {
		return errors.New(health.GetStatus().String())
	}
	return err
}

func (k *kubelet) start(role string) (*cluster.Process, []string) {
	spec := k.objects["Deployment chronicle-"+role].Spec.Template.Spec
	c := spec.Containers[0]
	renames, files := slices.Clone(k.renames), map[string]string{}
	// In reverse order of path, so that /etc/chronicle-tls is replaced before /etc/chronicle is.
	for i, mount := range slices.Backward(c.Mounts) {
		volume, folder := spec.Volumes[i], k.TempDir()
		require.Equal(k, mount.Name, volume.Name)
		if volume.Secret != nil {
			secret := k.objects["Secret "+volume.Secret.Name].Data
			require.NotEmpty(k, secret, volume.Secret.Name)
			for name := range secret {
				require.NoError(k, os.WriteFile(filepath.Join(folder, name), k.secret(volume.Secret.Name, name), 0o600))
			}
		} else if volume.ConfigMap != nil {
			for name, content := range k.objects["ConfigMap "+volume.ConfigMap.Name].Data {
				files[filepath.Join(folder, name)] = content
			}
		}
		renames = append(renames, mount.Path, folder)
	}
	protocols := map[int]string{}
	for _, port := range c.Ports {
		protocols[port.Number] = port.Name
		require.Contains(k, c.Args, fmt.Sprintf("--%s=:%d", port.Name, port.Number))
		renames = append(renames, fmt.Sprint("=:", port.Number), "=127.0.0.1:0")
	}
	here := strings.NewReplacer(renames...).Replace
	for path, content := range files {
		require.NoError(k, os.WriteFile(path, []byte(here(content)), 0o600))
	}
	var env, args []string
	for _, variable := range c.Env {
		if from := variable.From.Secret; from != nil {
			variable.Value = string(k.secret(from.Name, from.Key))
		}
		env = append(env, variable.Name+"="+here(variable.Value))
	}
	for _, arg := range c.Args[1:] {
		args = append(args, here(arg))
	}
	process := cluster.Serve(k, env, args...)

	for _, p := range []probe{c.Startup, c.Readiness, c.Liveness} {
		if p.HTTP != nil {
			assert.Equal(k, http.StatusOK, cluster.Get("http://"+process.Address(p.HTTP.Port)+p.HTTP.Path, "").Status, role)
			continue
		}
		assert.NoError(k, checkHealth(k, process.Address(protocols[p.GRPC.Port]), insecure.NewCredentials()), role)
	}
	for _, port := range k.objects["Service chronicle-"+role].Spec.Ports {
		k.renames = append(k.renames, fmt.Sprintf("chronicle-%s.history.svc:%d", role, port.Port), strings.Replace(process.Address(port.TargetPort), "127.0.0.1", "localhost", 1))
	}
	return process, env
}

// install renders the chart for the test's engines, and starts its services.
func install(t testing.TB, values ...string) *kubelet {
	engine, prefix := enginetest.Elasticsearch(t), "chart-"+strings.ToLower(rand.Text()[:10])
	t.Cleanup(func() { cluster.DropIndices(t, engine, prefix) })
	args := append([]string{"--values", plain, "--set", "config.elasticsearch.index_prefix=" + prefix,
		"--set", "config.elasticsearch.url={" + engine + "}", "--set", "config.redis.url={" + enginetest.Redis(t) + "}"}, values...)
	k := &kubelet{TB: t, objects: render(t, args...), processes: map[string]*cluster.Process{}}
	var env []string
	for _, role := range []string{"search", "ingest", "insights", "gateway"} {
		k.processes[role], env = k.start(role)
	}

	// What `helm test` does.
	hook := regexp.MustCompile(`args: \[serve, check, "(.*)"\]`).FindStringSubmatch(run(t, "helm", template(append(args, "--show-only", "templates/tests/ready.yaml")...)...))
	k.url, k.inGateway = strings.NewReplacer(k.renames...).Replace(hook[1]), cluster.NewLaptop(t, env...)
	require.Eventually(t, func() bool { return k.inGateway.Command("serve", "check", k.url).Run() == nil }, time.Minute, 100*time.Millisecond)
	return k
}

// token creates a token as the chart's notes say to.
func (k *kubelet) token(user string) string {
	return strings.TrimSpace(k.inGateway.Run("token", "create", "--user", user, "--role", "admin"))
}

func TestTheRenderedServicesWork(t *testing.T) {
	for name, values := range map[string]string{"by default": "", "in the clear": "mutualTLS.enabled=false"} {
		t.Run(name, func(t *testing.T) {
			k := install(t, "--set", "config.embedding.enabled=false", "--set", values)
			for role := range k.processes {
				if values == "" && role != "gateway" {
					k.checkTLS(role, k.processes[role].Address("grpc"))
				}
			}
			log, account := logtest.Said("the turnstone job"), []string{"CHRONICLE_SERVER=" + k.url, "CHRONICLE_TOKEN=" + k.token("alice")}
			assert.Contains(t, cluster.NewLaptop(t, account...).Write(log).Run("standup"), "turnstone")
			assert.Equal(t, []string{log.ID}, cluster.NewLaptop(t, account...).Found("turnstone"))
			checkMetrics(t, k.processes)
		})
	}
}

var (
	// selector is a metric with its matchers, and grouping the labels that an aggregation keeps.
	selector = regexp.MustCompile(`(\w+)\{([^{}]*job=~[^{}]*)\}`)
	grouping = regexp.MustCompile(`by \(([^)]*)\)`)
	matcher  = regexp.MustCompile(`(\w+)=~?\\?"`)
)

// checkMetrics holds the alerts and the dashboard to the metrics and labels that are really exported.
func checkMetrics(t *testing.T, processes map[string]*cluster.Process) {
	exported := "\nup{job=,namespace=} " // Prometheus adds these itself
	for _, process := range processes {
		exported += string(cluster.Get("http://"+process.Address("metrics")+"/metrics", "").Body)
	}
	for _, file := range []string{"alerts.yaml", "dashboard.json"} {
		content, err := os.ReadFile(filepath.Join(chart, "files", file))
		require.NoError(t, err)
		selectors := selector.FindAllStringSubmatch(string(content), -1)
		require.NotEmpty(t, selectors)
		var labels []string
		for _, s := range selectors {
			assert.True(t, regexp.MustCompile(`\n`+s[1]+`[{ ]`).MatchString(exported), "%s names the metric %s", file, s[1])
			for _, m := range matcher.FindAllStringSubmatch(s[2], -1) {
				labels = append(labels, m[1])
			}
		}
		for _, g := range grouping.FindAllStringSubmatch(string(content), -1) {
			labels = append(labels, strings.Split(g[1], ", ")...)
		}
		for _, label := range labels {
			assert.True(t, regexp.MustCompile(`[{,]`+label+`=`).MatchString(exported), "%s names the label %s", file, label)
		}
	}
}
