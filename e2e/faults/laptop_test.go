package faults

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/e2e/generate"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func turnCounts(l *cluster.Laptop, flags ...string) map[string]int {
	listed, counts := &chroniclev1.ListSessionsResponse{}, map[string]int{}
	l.JSON(listed, append([]string{"sessions", "--limit", "1000"}, flags...)...)
	for _, session := range listed.GetSessions() {
		counts[session.GetId()] = int(session.GetTurnCount())
	}
	return counts
}

func TestALaptopKilledAtAnyMomentLosesNothing(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	token, sessions, random := c.Token("alice"), generate.New(1), rand.New(rand.NewPCG(1, 1))
	laptop, want := c.Laptop(token), map[string]int{}
	var logs []*logtest.Log
	work := func() {
		for range 5 {
			log := sessions.Log()
			logs, want[log.ID] = append(logs, log), generate.SessionTurns
			resumed := logs[random.IntN(len(logs))].Turn("one more thing", "ok")
			want[resumed.ID]++
			laptop.Write(log, resumed)
		}
	}
	// The moments are spread over however long a run takes, which grows with the backlog.
	span, killed := 50*time.Millisecond, 0
	for killed < times(12, 100) {
		work()
		command := laptop.Command("reindex")
		require.NoError(t, command.Start())
		timer := time.AfterFunc(time.Duration(random.Float64()*float64(span)), func() { _ = command.Process.Kill() })
		if err := command.Wait(); timer.Stop() {
			require.NoError(t, err)
			span = span * 2 / 3
		} else {
			killed, span = killed+1, span*5/4
		}
	}
	assert.NotContains(t, laptop.Run("reindex"), "damaged")
	assert.Equal(t, want, turnCounts(laptop, "--local"))
	assert.Equal(t, want, turnCounts(c.Laptop(token)))
}

func TestAFullDiskLosesNothing(t *testing.T) {
	laptop, sessions, want := cluster.NewLaptop(t), generate.New(2), map[string]int{}
	work := func(n int) {
		for range n {
			log := sessions.Log()
			want[log.ID] = generate.SessionTurns
			laptop.Write(log)
		}
	}
	work(2)
	laptop.Run("reindex")
	work(100)
	// A limit on the size of files makes writes fail part of the way through, as a full disk does, and needs no privilege.
	for _, blocks := range []int{0, 100, 1000} {
		cramped := exec.Command("sh", "-c", fmt.Sprintf(`ulimit -f %d; exec "$0" reindex`, blocks), cluster.Binary)
		cramped.Env = laptop.Env
		output, err := cramped.CombinedOutput()
		require.Error(t, err)
		assert.Regexp(t, "disk|too large", string(output))
		assert.NotContains(t, string(output), "damaged")
	}
	assert.NotContains(t, laptop.Run("reindex"), "damaged")
	assert.Equal(t, want, turnCounts(laptop))
}
