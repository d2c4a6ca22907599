package commands

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/client/render"
	"github.com/chronicle/chronicle/client/sync"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/host"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "What was found where, what failed, and what is waiting to sync", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			l, err := a.laptop(ctx)
			if err != nil {
				return err
			}
			report, err := l.Refresh(ctx)
			if err != nil {
				return err
			}
			stats, err := chroniclev1.NewSearchServiceClient(l.Local()).GetStats(ctx, &chroniclev1.GetStatsRequest{})
			if err != nil {
				return err
			}
			inventory, err := sync.Inventory(ctx, l.Local())
			if err != nil {
				return err
			}
			p := a.printer()
			p.Printf("%s  %s", p.Paint(render.Bold, "Store"), render.Line(host.StorePath(l.Settings.Home)))
			held := render.Count(stats.GetSessionCount(), "session") + ", " + render.Count(stats.GetTurnCount(), "turn")
			if last := stats.GetLastTurnTime(); last != nil {
				held += ", the last " + p.When(last.AsTime())
			}
			p.Printf("  %s\n", held)
			printSources(p, l, inventory)
			if len(report.Problems) > 0 {
				p.Printf("")
				printProblems(p, report.Problems)
			}
			if l.Settings.Server == "" {
				p.Printf("\n%s  off; nothing leaves this machine", p.Paint(render.Bold, "Sync"))
				return nil
			}
			pending, err := l.SyncStatus(ctx)
			if err == nil {
				printSyncStatus(p, pending, l.Settings.Server)
			}
			return err
		},
	}
}

func printSources(p render.Printer, l *laptop.Laptop, inventory []*chroniclev1.SessionCopies) {
	sessions, places := map[string]int{}, map[string][]string{}
	for _, session := range inventory {
		for _, stamp := range session.GetCopies() {
			if stamp.GetTurnCount() > 0 {
				sessions[stamp.GetSource()]++
			}
		}
	}
	for _, source := range l.Indexer().Sources {
		sessions[source.Name()] += 0
		places[source.Name()] = slices.DeleteFunc(source.Places(l.Machine), func(place string) bool {
			_, err := os.Stat(place)
			return err != nil
		})
	}
	rows := [][]string{{"SOURCE", "SESSIONS", "FOUND IN"}}
	for _, name := range slices.Sorted(maps.Keys(sessions)) {
		rows = append(rows, []string{name, render.Number(sessions[name]), strings.Join(places[name], ", ")})
	}
	p.Table(rows)
}
