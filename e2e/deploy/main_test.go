// Package deploy tests the Helm chart and the release archives.
package deploy

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

const (
	chart = "../../deploy/helm/chronicle"
	plain = chart + "/ci/default-values.yaml"
)

func TestMain(m *testing.M) { os.Exit(cluster.Main(m)) }

// try runs a program. With an error, it returns what the program said.
func try(t testing.TB, stdin, program string, args ...string) (string, error) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.Command(enginetest.Program(t, program), args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); err != nil {
		return stderr.String(), err
	}
	require.NotContains(t, stderr.String(), "PodSecurity")
	return stdout.String(), nil
}

func run(t testing.TB, program string, args ...string) string {
	t.Helper()
	output, err := try(t, "", program, args...)
	require.NoError(t, err, "%s %v: %s", program, args, output)
	return output
}

// An object has the fields of Kubernetes objects that the tests read.
type object struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Ports []struct {
			Port       int
			TargetPort string `yaml:"targetPort"`
		}
		Template struct{ Spec pod }
	}
}

type pod struct {
	Containers []container
	Volumes    []struct {
		Name      string
		ConfigMap *struct{ Name string } `yaml:"configMap"`
		Secret    *struct {
			Name string `yaml:"secretName"`
		}
	}
}

type container struct {
	Args  []string
	Ports []struct {
		Name   string
		Number int `yaml:"containerPort"`
	}
	Env []struct {
		Name, Value string
		From        struct {
			Secret *struct{ Name, Key string } `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
	Mounts []struct {
		Name string
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
	Resources struct{ Limits struct{ Memory string } }
	Readiness probe `yaml:"readinessProbe"`
	Liveness  probe `yaml:"livenessProbe"`
	Startup   probe `yaml:"startupProbe"`
}

type probe struct {
	GRPC *struct{ Port int }
	HTTP *struct{ Path, Port string } `yaml:"httpGet"`
}

func template(args ...string) []string {
	return append([]string{"template", "chronicle", chart, "--namespace", "history", "--kube-version", "1.34.0"}, args...)
}

// render returns the chart's objects, by kind and name.
func render(t testing.TB, args ...string) map[string]object {
	objects := map[string]object{}
	for decoder := yaml.NewDecoder(strings.NewReader(run(t, "helm", template(args...)...))); ; {
		var o object
		err := decoder.Decode(&o)
		if errors.Is(err, io.EOF) {
			return objects
		}
		require.NoError(t, err)
		objects[o.Kind+" "+o.Metadata.Name] = o
	}
}
