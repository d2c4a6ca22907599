package commands

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/client/sync"
	"github.com/chronicle/chronicle/internal/agent"
	"github.com/chronicle/chronicle/internal/render"
)

func (a *app) syncCommand() *cobra.Command {
	o := sync.Options{Reconcile: true}
	cmd := &cobra.Command{
		Use: "sync", Short: "Send what your account lacks", Args: cobra.NoArgs,
		Long: "Send new work, deletions and withdrawals to your account. Every query does this first, once a server is set.",
	}
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "list what would leave this machine, and send none of it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		l, err := a.fresh(cmd.Context())
		if err != nil {
			return err
		}
		result, err := l.Sync(cmd.Context(), o)
		switch {
		case err != nil:
			return err
		case o.DryRun:
			printPlan(a.printer(), result.Plan, l.Settings.Server)
		default:
			printSynced(a.printer(), result, l.Settings.Server)
		}
		return nil
	}
	return cmd
}

func printPlan(p render.Printer, plan sync.Plan, server string) {
	p.Printf("Would send %s to %s.", render.Count(len(plan.Uploads), "session"), render.Line(server))
	rows := [][]string{{"ID", "AGENT", "WHERE"}}
	for _, session := range plan.Uploads {
		where := render.Join(strings.Join(session.GetRepositories(), ", "), session.GetCwd())
		rows = append(rows, []string{render.ShortID(session.GetSessionId()), agent.Name(session.GetAgent()), where})
	}
	if len(plan.Uploads) > 0 {
		p.Table(rows)
		p.Printf("`chronicle show ID --local --json` prints all that would be sent of one.")
	}
	if n := len(plan.Deletions) + len(plan.Withdrawals); n > 0 {
		p.Printf("Would remove %s from the account.", render.Count(n, "session"))
	}
	printHeldBack(p, plan, "")
}

func printSynced(p render.Printer, result sync.Result, server string) {
	if result.Sent == 0 {
		p.Printf("%s is up to date.", render.Line(server))
	} else {
		p.Printf("Sent %s of %s to %s.", render.Count(result.Turns, "turn"), render.Count(result.Sent, "session"), render.Line(server))
	}
	if n := len(result.Deletions) + len(result.Withdrawals); n > 0 {
		p.Printf("Removed %s from the account.", render.Count(n, "session"))
	}
	if result.Dropped > 0 {
		p.Printf("Deleted %s here that had been deleted from the account.", render.Count(result.Dropped, "session"))
	}
	printHeldBack(p, result.Plan, "")
}

func printSyncStatus(p render.Printer, status sync.Status, server string) {
	p.Printf("\n%s  %s", p.Paint(render.Bold, "Sync"), render.Line(render.Join(server, status.User)))
	last := "never synced"
	if !status.LastSync.IsZero() {
		last = "last synced " + p.When(status.LastSync)
	}
	p.Printf("  %s waiting, %s", render.Count(status.Backlog(), "session"), last)
	if status.LastError != "" {
		p.Printf("  %s %s", p.Paint(render.Red, "last error:"), render.Line(status.LastError))
	}
	printHeldBack(p, status.Plan, "  ")
}

func printHeldBack(p render.Printer, plan sync.Plan, indent string) {
	kept := map[string]int{}
	for _, reason := range plan.Kept {
		kept[reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(kept)) {
		p.Printf("%s%s kept on this machine: %s", indent, render.Count(kept[reason], "session"), render.Line(reason))
	}
	for _, id := range slices.Sorted(maps.Keys(plan.Refused)) {
		p.Printf("%s%s %s: %s", indent, p.Paint(render.Yellow, "refused"), render.Line(id), render.Line(plan.Refused[id]))
	}
}
