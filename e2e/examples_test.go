package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func TestExamples(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	token, log := c.Token("alice"), logtest.Said("Explain the sanderling module")
	c.Laptop(token).Write(log).Run("sync")
	run := func(t *testing.T, folder, program string, args ...string) string {
		command := exec.Command(program, args...)
		command.Dir, command.Env = "../examples/"+folder, append(os.Environ(), "CHRONICLE_TOKEN="+token)
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}

	t.Run("Go", func(t *testing.T) {
		assert.Contains(t, run(t, "go", "go", "run", ".", "-plaintext", "-address", c.Services["search"][0].Address("grpc"), "sanderling"), log.ID)
	})
	t.Run("Python", func(t *testing.T) {
		printed := run(t, "python", enginetest.Python(t), "standup.py", "--plaintext", c.Services["insights"][0].Address("grpc"))
		assert.Contains(t, printed, "Explain the sanderling module")
	})
}
