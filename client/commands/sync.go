package commands

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/client/sync"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/agent"
)

func (a *app) syncCommand() *cobra.Command {
	o := sync.Options{Reconcile: true}
	cmd := &cobra.Command{
		Use: "sync", Short: "Send what your account lacks", Args: cobra.NoArgs,
		Long: "Send new work, deletions and withdrawals to your account. Every query does this first, once a server is set.",
	}
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "list what would leave this machine, and send none of it")
	cmd.Flags().BoolVarP(&o.Agree, "yes", "y", false, "agree to send this machine's history, with whole conversations, to the account in use")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// Unlike a query, this fails if the logs cannot be imported: the account would not be up to date.
		l, err := a.laptop(cmd.Context())
		if err == nil {
			_, err = l.Refresh(cmd.Context())
		}
		if err != nil {
			return err
		}
		result, err := l.Sync(cmd.Context(), o)
		if lacking, ok := errors.AsType[*sync.ConsentError](err); ok && a.confirm(consentQuestion(lacking)) == nil {
			o.Agree = true
			result, err = l.Sync(cmd.Context(), o)
		}
		switch {
		case err != nil:
			return err
		case o.DryRun:
			printPlan(a.printer(), result.Plan, l.Settings.Server)
			return nil
		}
		return printSynced(a.printer(), result, l.Settings.Server)
	}
	return cmd
}

func consentQuestion(e *sync.ConsentError) string {
	return fmt.Sprintf("This machine's history goes to another account. Send %s to %s on %s too, and new ones from now on?",
		render.Count(e.Sessions, "session"), render.Line(e.User), render.Line(e.Server))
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
	if n := len(plan.Deletions); n > 0 {
		p.Printf("Would delete %s from the account.", render.Count(n, "session"))
	}
	printWithdrawals(p, plan.Withdrawals, "Would withdraw %s from the account")
	printHeldBack(p, plan, "")
}

// printSynced returns an error if the server found fault with a session.
func printSynced(p render.Printer, result sync.Result, server string) error {
	if result.Sent > 0 {
		p.Printf("Sent %s of %s to %s.", render.Count(result.Turns, "turn"), render.Count(result.Sent, "session"), render.Line(server))
	} else if len(result.Refused) == 0 {
		p.Printf("%s is up to date.", render.Line(server))
	}
	if n := len(result.Deletions); n > 0 {
		p.Printf("Deleted %s from the account.", render.Count(n, "session"))
	}
	printWithdrawals(p, result.Withdrawals, "Withdrew %s from the account")
	if result.Dropped > 0 {
		p.Printf("Deleted %s here that had been deleted from the account.", render.Count(result.Dropped, "session"))
	}
	printHeldBack(p, result.Plan, "")
	if n := len(result.Refused); n > 0 {
		return fmt.Errorf("the server refused %s, which only this machine has in full", render.Count(n, "session"))
	}
	return nil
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
	printWithdrawals(p, status.Withdrawals, "  %s still in the account, until the next sync")
	printHeldBack(p, status.Plan, "  ")
}

// printReasons prints a line for each reason. The format takes the number of sessions, and the reason.
func printReasons(p render.Printer, reasons map[string]string, format string) {
	counts := map[string]int{}
	for _, reason := range reasons {
		counts[reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		p.Printf(format, render.Count(counts[reason], "session"), render.Line(reason))
	}
}

// printWithdrawals is printReasons for a sentence that takes the number of sessions.
func printWithdrawals(p render.Printer, reasons map[string]string, sentence string) {
	reasons = maps.Clone(reasons)
	for id, reason := range reasons {
		if reason == sync.ReasonWithdrawn {
			reasons[id] = "you asked for that"
		}
	}
	printReasons(p, reasons, sentence+": %s")
}

func printHeldBack(p render.Printer, plan sync.Plan, indent string) {
	if plan.PreviewsOnly {
		p.Printf("%s%s", indent, sync.PreviewsNotice)
	}
	printReasons(p, plan.Kept, indent+"%s kept on this machine: %s")
	for _, id := range slices.Sorted(maps.Keys(plan.Refused)) {
		p.Printf("%s%s %s: %s", indent, p.Paint(render.Yellow, "refused"), render.Line(id), render.Line(plan.Refused[id]))
	}
}
