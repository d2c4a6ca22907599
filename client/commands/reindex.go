package commands

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/client/indexer"
	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/client/sync"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) reindexCommand() *cobra.Command {
	var r laptop.ReindexOptions
	cmd := &cobra.Command{
		Use: "reindex [PATH...]", Short: "Import logs, and check and repair the store",
		Long: "Import what is new in the usual places, or the given files and folders, and then sync.\n" +
			"It also fetches the coding agent's tasks and Copilot's reviews from GitHub, if those are turned on.\n" +
			"A damaged store is set aside and rebuilt. Every query imports by itself, so this is seldom needed.",
	}
	cmd.Flags().BoolVar(&r.Force, "force", false, "read every log again, changed or not")
	cmd.Flags().BoolVar(&r.Prune, "prune", false, "drop the sessions whose logs are gone, from this machine only")
	yes := cmd.Flags().BoolP("yes", "y", false, "with --prune, also drop the sessions that no account has")
	r.MayLose = func(sessions int) bool {
		return *yes || a.confirm(fmt.Sprintf("This machine has the last copy of %s with no log. Drop for good?", render.Count(sessions, "session"))) == nil
	}
	embed := cmd.Flags().Bool("embed", false, "also wait until every turn can be found by meaning")
	a.localFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		o, err := a.laptopOptions()
		if err != nil {
			return err
		}
		r.Paths = paths
		var done laptop.Reindexed
		if a.opened, done, err = laptop.Reindex(cmd.Context(), o, r); err != nil {
			return err
		}
		if len(paths) == 0 {
			if err := a.opened.Pull(cmd.Context(), r.Force, &done); err != nil {
				return err
			}
		}
		printReindexed(a.printer(), done)
		if len(paths) > 0 && done.Found == done.Failed {
			return errors.New("nothing was imported")
		}
		if o.Remote != nil {
			synced, err := a.opened.Sync(cmd.Context(), sync.Options{Reconcile: true})
			if err != nil {
				return fmt.Errorf("the sync failed, and nothing is lost: %w", err)
			}
			if err := printSynced(a.printer(), synced, o.Settings.Server); err != nil {
				return err
			}
		}
		if *embed {
			return a.embed(cmd.Context())
		}
		return nil
	}
	return cmd
}

func printReindexed(p render.Printer, done laptop.Reindexed) {
	if repair := done.Repair; repair != nil {
		p.Printf("The store was damaged, and has been rebuilt.")
		if _, err := os.Stat(repair.Aside); err == nil {
			p.Printf("The damaged file is kept until you next delete or prune a session, as\n  %s", render.Line(repair.Aside))
		}
		if repair.Restored > 0 {
			p.Printf("Restored %s from your account.", render.Count(repair.Restored, "session"))
		}
		if len(repair.Lost) == 0 {
			p.Printf("Every imported session was recovered.")
		} else {
			p.Printf("%s had no log any more, and could not be recovered: %s", render.Count(len(repair.Lost), "session"), render.Line(render.Some(repair.Lost, 20)))
		}
	}
	printProblems(p, done.Problems)
	size := func(stats *chroniclev1.GetStatsResponse) string {
		return render.Count(stats.GetSessionCount(), "session") + ", " + render.Count(stats.GetTurnCount(), "turn")
	}
	p.Printf("Found %s, and read the %s new or changed.", render.Count(done.Found, "log"), render.Number(done.Read))
	p.Printf("  before  %s\n  after   %s", size(done.Before), size(done.After))
	if done.Masked > 0 {
		p.Printf("Masked %s.", render.Count(done.Masked, "secret"))
	}
	if done.Pruned > 0 {
		p.Printf("Dropped %s with no log.", render.Count(done.Pruned, "session"))
	}
	if done.Kept > 0 {
		p.Printf("Kept the last copy of %s that no account has; --prune --yes drops such sessions too.", render.Count(done.Kept, "session"))
	} else if len(done.Orphans) > 0 {
		p.Printf("Kept %s with no log any more; --prune drops such sessions.", render.Count(len(done.Orphans), "session"))
	}
}

func printProblems(p render.Printer, problems []indexer.Problem) {
	for _, problem := range problems {
		verdict := "damaged"
		if problem.Whole {
			verdict = "skipped"
		}
		p.Printf("%s %s: %s", p.Paint(render.Yellow, verdict), render.Line(problem.Path), render.Line(problem.Cause))
	}
}
