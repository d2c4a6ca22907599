package commands

import (
	"strings"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

// screenRows is how many rows a person is shown, unless they are days or more are asked for.
const screenRows = 20

func (a *app) costCommand() *cobra.Command {
	r := &chroniclev1.GetCostRequest{}
	cmd := &cobra.Command{
		Use: "cost", Short: "Tokens and cost by day, model, repository, branch, agent, session or PR", Args: cobra.NoArgs,
		Long:    "Add up the last 30 days of usage. What the logs recorded wins; the rest is estimated from list prices, and marked.",
		Example: "  chronicle cost\n  chronicle cost --by model --since 7d\n  chronicle cost --pr 482\n  chronicle cost --by session --format csv",
	}
	groupings := []string{"day", "model", "repository", "branch", "agent", "session", "pr"}
	cmd.Flags().StringVar(&r.By, "by", "day", "what a row is: "+strings.Join(groupings, ", "))
	_ = cmd.RegisterFlagCompletionFunc("by", cobra.FixedCompletions(groupings, cobra.ShellCompDirectiveNoFileComp)) // the flag was just added
	cmd.Flags().StringVar(&r.Pr, "pr", "", "only the work on this pull `request`, over 180 days: 482 or acme/shop#482")
	cmd.Flags().Int32VarP(&r.Limit, "limit", "n", 0, "show at most this `many` rows")
	format := choiceFlag(cmd, "format", "how to write it", "text", "csv")
	a.filterFlags(cmd, r)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if r.GetPr() != "" && !cmd.Flags().Changed("by") {
			r.By = "session"
		}
		if !a.json && format.value == "text" && r.GetLimit() == 0 && !strings.EqualFold(r.GetBy(), "day") {
			r.Limit = screenRows
		}
		insights, err := a.insights(cmd.Context())
		if err != nil {
			return err
		}
		cost, err := insights.GetCost(cmd.Context(), r)
		if err != nil {
			return err
		}
		if format.value == "csv" && cost.GetOmittedRows() > 0 {
			a.warn("%s past the limit are left out", render.Count(cost.GetOmittedRows(), "row"))
		}
		return a.print(cost, func(p render.Printer) {
			switch {
			case format.value == "csv":
				p.CostCSV(cost)
			case len(cost.GetRows()) > 0:
				p.Cost(cost, r.GetPr())
			case r.GetPr() != "":
				a.nothingFound(cmd.Context(), p, "No session in this period worked on that pull request.")
			default:
				a.nothingFound(cmd.Context(), p, "There are no sessions in this period.")
			}
		})
	}
	return cmd
}
