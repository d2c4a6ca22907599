package deploy

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

// definitions has the real definitions of the custom resources that the chart can create, by the Go module that publishes them.
var definitions = map[string][]string{
	"sigs.k8s.io/gateway-api@v1.3.0": {
		"config/crd/standard/gateway.networking.k8s.io_httproutes.yaml", "config/crd/standard/gateway.networking.k8s.io_grpcroutes.yaml",
	},
	"github.com/cert-manager/cert-manager@v1.21.3": {"deploy/crds/cert-manager.io_certificates.yaml"},
	"github.com/prometheus-operator/prometheus-operator@v0.85.0": {
		"example/prometheus-operator-crd/monitoring.coreos.com_servicemonitors.yaml", "example/prometheus-operator-crd/monitoring.coreos.com_prometheusrules.yaml",
	},
}

func daemon(t *testing.T, program string, args ...string) {
	command := exec.Command(enginetest.Program(t, program), args...)
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
}

// startAPIServer runs a control plane with no nodes on loopback, and points kubectl and helm at it.
func startAPIServer(t *testing.T) {
	folder, token := t.TempDir(), rand.Text()
	cluster.Certify(t, folder)
	cert, key, tokens, kubeconfig := filepath.Join(folder, "tls.crt"), filepath.Join(folder, "tls.key"), filepath.Join(folder, "tokens"), filepath.Join(folder, "kubeconfig")
	etcd, peer, port := fmt.Sprint("http://127.0.0.1:", cluster.FreePort(t)), fmt.Sprint("http://127.0.0.1:", cluster.FreePort(t)), cluster.FreePort(t)
	require.NoError(t, os.WriteFile(tokens, []byte(token+",admin,1,system:masters\n"), 0o600))
	require.NoError(t, os.WriteFile(kubeconfig, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: test,
  clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: %q}}],
  users: [{name: test, user: {token: %q}}], contexts: [{name: test, context: {cluster: test, user: test}}]}`, port, cert, token), 0o600))
	t.Setenv("KUBECONFIG", kubeconfig)
	t.Setenv("KUBECACHEDIR", filepath.Join(folder, "cache"))

	daemon(t, "etcd", "--data-dir", filepath.Join(folder, "etcd"), "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--unsafe-no-fsync")
	daemon(t, "kube-apiserver", "--etcd-servers", etcd, "--bind-address", "127.0.0.1", "--secure-port", fmt.Sprint(port),
		"--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.96.0.0/16",
		"--tls-cert-file", cert, "--tls-private-key-file", key, "--token-auth-file", tokens, "--authorization-mode", "RBAC",
		"--service-account-issuer", "test", "--service-account-key-file", cert, "--service-account-signing-key-file", key)
	kubectl := enginetest.Program(t, "kubectl")
	require.Eventually(t, func() bool { return exec.Command(kubectl, "get", "--raw", "/readyz").Run() == nil }, 3*time.Minute, 500*time.Millisecond)

	for module, files := range definitions {
		var downloaded struct{ Dir string }
		download := exec.Command("go", "mod", "download", "-json", module)
		download.Dir = folder
		output, err := download.Output()
		require.NoError(t, err, "%s", output)
		require.NoError(t, json.Unmarshal(output, &downloaded))
		for _, file := range files {
			run(t, "kubectl", "create", "--filename", filepath.Join(downloaded.Dir, file))
		}
	}
	run(t, "kubectl", "wait", "crd", "--all", "--for", "condition=Established")
}

// admitPods has the API server judge every pod that a release would create, as it would for a controller.
func admitPods(t *testing.T, namespace string) {
	var workloads struct {
		Items []struct {
			Spec struct {
				Template struct{ Spec map[string]any }
				Claims   []struct{ Metadata struct{ Name string } } `json:"volumeClaimTemplates"`
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(run(t, "kubectl", "get", "deployments,statefulsets", "--namespace", namespace, "--output", "json")), &workloads))
	require.GreaterOrEqual(t, len(workloads.Items), 4)
	pods := run(t, "helm", "get", "hooks", "chronicle", "--namespace", namespace)
	for i, workload := range workloads.Items {
		spec := workload.Spec.Template.Spec
		for _, claim := range workload.Spec.Claims {
			spec["volumes"] = []schema{{"name": claim.Metadata.Name, "persistentVolumeClaim": schema{"claimName": "claim"}}}
		}
		encoded, err := json.Marshal(schema{"apiVersion": "v1", "kind": "Pod", "metadata": schema{"name": fmt.Sprint("pod", i)}, "spec": spec})
		require.NoError(t, err)
		pods += "\n---\n" + string(encoded)
	}
	said, err := try(t, pods, "kubectl", "create", "--namespace", namespace, "--dry-run=server", "--filename", "-")
	require.NoError(t, err, said)
	assert.Equal(t, len(workloads.Items)+1, strings.Count(said, "created"))

	said, _ = try(t, "", "kubectl", "run", "lax", "--image", "none", "--namespace", namespace, "--dry-run=server",
		"--overrides", `{"spec":{"serviceAccountName":"chronicle-services"}}`)
	assert.Contains(t, said, "violates PodSecurity", "the standard is not being enforced")
}

func TestInstallUpgradeUninstall(t *testing.T) {
	startAPIServer(t)
	files, err := filepath.Glob(chart + "/ci/*-values.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, values := range files {
		namespace := strings.TrimSuffix(filepath.Base(values), ".yaml")
		t.Run(namespace, func(t *testing.T) {
			run(t, "helm", "lint", "--strict", chart, "--values", values, "--kube-version", "1.34.0")
			run(t, "kubectl", "create", "namespace", namespace)
			run(t, "kubectl", "label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted", "pod-security.kubernetes.io/warn=restricted")
			get := func(kind, path string) string {
				return run(t, "kubectl", "get", kind, "--namespace", namespace, "--output", "jsonpath="+path)
			}
			state := func() (secret, pods string) {
				return get("secrets", `{.items[?(@.type!="helm.sh/release.v1")].data}`), get("deployment/chronicle-search", "{.spec.template.metadata.annotations}")
			}

			assert.Contains(t, run(t, "helm", "install", "chronicle", chart, "--namespace", namespace, "--values", values), "chronicle standup")
			admitPods(t, namespace)
			secret, pods := state()
			run(t, "helm", "upgrade", "chronicle", chart, "--namespace", namespace, "--values", values, "--set", "config.log_level=debug")
			secretAfter, podsAfter := state()
			assert.Equal(t, secret, secretAfter, "generated secrets and certificates survive")
			assert.NotEqual(t, pods, podsAfter, "a change of settings rolls the pods")

			if namespace == "default-values" {
				const certificate = "secret/chronicle-generated-tls"
				authority, old := get(certificate, `{.data.ca\.crt}`), get(certificate, `{.data.tls\.crt}`)
				run(t, "kubectl", "delete", certificate, "--namespace", namespace)
				run(t, "helm", "upgrade", "chronicle", chart, "--namespace", namespace, "--values", values)
				assert.NotEqual(t, old, get(certificate, `{.data.tls\.crt}`))
				assert.Equal(t, authority, get(certificate, `{.data.ca\.crt}`), "a certificate is renewed under the same authority")
			}

			run(t, "helm", "uninstall", "chronicle", "--namespace", namespace)
			assert.Empty(t, get("deployments,statefulsets,services,secrets,configmaps,networkpolicies,hpa,pdb", "{.items[*].metadata.name}"))
		})
	}
}
