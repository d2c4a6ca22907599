package commands

import (
	"context"
	"math"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func (a *app) reportCommands() []*cobra.Command {
	return []*cobra.Command{
		a.standupCommand(), a.askCommand(), a.tipsCommand(), a.costCommand(), a.costTipsCommand(), a.improveCommand(), a.teamCommand(), a.demoCommand(),
	}
}

// insights returns the service that reports on the history, once that is up to date.
func (a *app) insights(ctx context.Context) (chroniclev1.InsightsServiceClient, error) {
	history, err := a.history(ctx)
	if err != nil {
		return nil, err
	}
	relaxCollector()
	return chroniclev1.NewInsightsServiceClient(history), nil
}

// relaxCollector undoes tuneCollector. Most reports hold all their turns at once, and over a long period
// the import's memory limit would keep the collector running.
func relaxCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(100)
		debug.SetMemoryLimit(math.MaxInt64)
	}
}
