package commands

import (
	"strings"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) teamCommand() *cobra.Command {
	r := &chroniclev1.GetTeamReportRequest{}
	cmd := &cobra.Command{
		Use: "team [NAME]", Short: "A team's cost, usage and most common tips, for leads and administrators", Args: cobra.MaximumNArgs(1),
		Long: "Add up the last 4 finished weeks of a team that you lead or, for an administrator, of any team or the organisation.\n" +
			"Weeks start on Monday in UTC. What would single someone out is folded or withheld.",
		Example:           "  chronicle team\n  chronicle team payments --by agent --since 12w\n  chronicle team --org --format csv",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&r.Org, "org", false, "the whole organisation, which is an administrator's default")
	flags.StringVar(&r.Since, "since", "", "from the week of this `time`: 2026-03-01, 8w or RFC 3339")
	flags.StringVar(&r.Until, "until", "", "up to the end of the week of this `time`, in the same spellings")
	by := choiceFlag(cmd, "by", "what a row is", "model", "agent")
	format := choiceFlag(cmd, "format", "how to write it", "text", "csv")
	a.jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		server, err := a.remote()
		if err != nil {
			return err
		}
		r.Team, r.By = strings.Join(args, ""), by.value
		report, err := chroniclev1.NewInsightsServiceClient(server).GetTeamReport(cmd.Context(), r)
		if err != nil {
			return err
		}
		return a.print(report, func(p render.Printer) {
			if format.value == "csv" {
				p.TeamCSV(report)
			} else {
				p.Team(report)
			}
		})
	}
	return cmd
}
