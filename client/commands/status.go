package commands

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/client/github"
	"github.com/chronicle/chronicle/client/indexer"
	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/client/sync"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/host"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/limits"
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
			report, err := l.RefreshFirst(ctx)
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
			report.Problems = append(report.Problems, l.Indexer().PullProblems(l.Feeds())...)
			printSources(p, l, inventory, report.Problems)
			printUnread(p, l.Machine.Home, l.Indexer().Unread())
			if failure := lastHookFailure(l.Settings.Home); failure != "" {
				p.Printf("\n%s  the last run failed: %s", p.Paint(render.Bold, "Hook"), render.Line(failure))
			}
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

// printSources has a row for each source that has something to say, and then names the rest.
func printSources(p render.Printer, l *laptop.Laptop, inventory []*chroniclev1.SessionCopies, problems []indexer.Problem) {
	sessions, places, faults := map[string]int{}, map[string][]string{}, map[string]string{}
	for _, session := range inventory {
		counted := map[string]bool{}
		for _, stamp := range session.GetCopies() {
			if stamp.GetTurnCount() > 0 && !counted[stamp.GetSource()] {
				counted[stamp.GetSource()] = true
				sessions[stamp.GetSource()]++
			}
		}
	}
	for _, source := range l.Indexer().Sources {
		sessions[source.Name()] += 0
		for _, place := range source.Places(l.Machine) {
			if _, err := os.Stat(place); err == nil {
				places[source.Name()] = append(places[source.Name()], underHome(l.Machine.Home, place))
			}
		}
	}
	for _, feed := range l.Feeds() {
		sessions[feed.Name()] += 0
		places[feed.Name()] = []string{github.Host(l.Settings.GitHub)}
	}
	for _, problem := range slices.SortedStableFunc(slices.Values(problems), byAge) {
		faults[problem.Source] = limits.Cut(problem.Cause, 200)
	}
	rows := [][]string{{"SOURCE", "SESSIONS", "FOUND IN", "LAST ERROR"}}
	var absent []string
	for _, name := range slices.Sorted(maps.Keys(sessions)) {
		if sessions[name] == 0 && len(places[name]) == 0 && faults[name] == "" {
			absent = append(absent, name)
			continue
		}
		rows = append(rows, []string{name, render.Number(sessions[name]), strings.Join(places[name], ", "), faults[name]})
	}
	if len(rows) > 1 {
		p.Table(rows)
	}
	if len(absent) > 0 {
		p.Printf("%s", p.Paint(render.Dim, "No sessions from: "+strings.Join(absent, ", ")))
	}
}

func printUnread(p render.Printer, home string, paths []string) {
	const mostNamed = 20
	if len(paths) == 0 {
		return
	}
	p.Printf("\n%s  %s that may be logs in a new format, or whose session's log is gone", p.Paint(render.Bold, "Not read"), render.Count(len(paths), "file"))
	for _, path := range paths[:min(len(paths), mostNamed)] {
		p.Printf("  %s", render.Line(underHome(home, path)))
	}
	if more := len(paths) - mostNamed; more > 0 {
		p.Printf("  and %s more", render.Number(more))
	}
}

// byAge orders problems by when their files were last written.
func byAge(a, b indexer.Problem) int {
	written := func(path string) time.Time {
		if info, err := os.Stat(path); err == nil {
			return info.ModTime()
		}
		return time.Time{}
	}
	return written(a.Path).Compare(written(b.Path))
}

func underHome(home, path string) string {
	if rest, ok := strings.CutPrefix(path, home+string(filepath.Separator)); ok && home != "" {
		return filepath.Join("~", rest)
	}
	return path
}
