package commands

import (
	"strings"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) searchCommand() *cobra.Command {
	r := &chroniclev1.SearchRequest{}
	cmd := &cobra.Command{
		Use: "search QUERY", Short: "Find sessions by keyword, file, branch, error or pull request", Args: cobra.MinimumNArgs(1),
		Long: "Find the sessions that have all the words, anywhere in them, best first. Double quotes make a phrase.\n" +
			"If no session has them all, those that have some are shown.",
		Example: "  chronicle search refund rounding\n  chronicle search '\"connection refused\"' --since 30d\n" +
			"  chronicle search ledger/round.go\n  chronicle search 'PR 482'\n  chronicle search flaky checkout --scope org",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	a.filterFlags(cmd, r)
	pageFlags(cmd, &r.Limit, &r.PageToken, 10)
	scope := choiceFlag(cmd, "scope", "also search what is shared with your teams, or with everyone", "personal", "team", "org")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if err := a.checkScope(scope.value); err != nil {
			return err
		}
		history, err := a.history(cmd.Context())
		if err != nil {
			return err
		}
		r.Query, r.Scope = strings.Join(words, " "), scope.value
		found, err := chroniclev1.NewSearchServiceClient(history).Search(cmd.Context(), r)
		if err != nil {
			return err
		}
		return a.print(found, func(p render.Printer) {
			if len(found.GetHits()) == 0 {
				a.nothingFound(cmd.Context(), p, "No session matches.")
				return
			}
			var hint string
			if r.GetScope() == "personal" {
				p.Hits(found)
			} else {
				p.SharedHits(found)
				hint = "read one with `chronicle show ID --owner NAME`"
			}
			p.Printf("%s", p.Paint(render.Dim, render.Join(render.Count(found.GetTotal(), "session"), hint, nextPage(found.GetNextPageToken()))))
		})
	}
	return cmd
}
