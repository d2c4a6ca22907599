package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func TestReleasesWorkOutsideTheCheckout(t *testing.T) {
	// standup runs a program on a laptop of its own.
	standup := func(t *testing.T, program string) {
		command := cluster.NewLaptop(t).Write(logtest.Said("the redshank job")).Command("standup")
		command.Path = program
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		assert.Contains(t, string(output), "redshank")
	}

	t.Run("the archive", func(t *testing.T) {
		dist, name := t.TempDir(), "chronicle_v1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH
		t.Setenv("DIST", dist)
		assert.Regexp(t, `^[0-9a-f]{64}  `+name+`\.tar\.gz\n$`, run(t, "bash", "../../scripts/dist.sh", "v1.2.3", runtime.GOOS+"/"+runtime.GOARCH))
		run(t, "tar", "-C", dist, "-xzf", filepath.Join(dist, name+".tar.gz"))
		program := filepath.Join(dist, name, "chronicle")
		assert.Equal(t, "chronicle v1.2.3\n", run(t, program, "version"))
		standup(t, program)
	})

	t.Run("go install in a clone", func(t *testing.T) {
		root, err := filepath.Abs("../..")
		require.NoError(t, err)
		clone, bin := t.TempDir(), t.TempDir()
		run(t, "git", "clone", "--quiet", "--depth", "1", "file://"+root, clone)
		install := exec.Command("go", "install", "-trimpath", "./cmd/chronicle")
		install.Dir, install.Env = clone, append(os.Environ(), "GOBIN="+bin, "CGO_ENABLED=0")
		output, err := install.CombinedOutput()
		require.NoError(t, err, "%s", output)
		require.NoError(t, os.RemoveAll(clone))
		standup(t, filepath.Join(bin, "chronicle"))
	})
}
