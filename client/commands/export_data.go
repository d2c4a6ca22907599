package commands

import (
	"bufio"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/rpc"
)

func (a *app) exportDataCommand() *cobra.Command {
	return &cobra.Command{
		Use: "export", Short: "Print everything that the server has of yours", Args: cobra.NoArgs,
		Long:    "Print your account, tokens, shares, audit events and sessions as JSON, with one page of the export on each line.",
		Example: "  chronicle account export > chronicle.jsonl",
		RunE: func(cmd *cobra.Command, _ []string) error {
			conn, err := a.remote()
			if err != nil {
				return err
			}
			out := bufio.NewWriter(a.stdout)
			for r := (&chroniclev1.ExportDataRequest{}); ; {
				page, err := serverAt(conn).ExportData(cmd.Context(), r)
				if err != nil {
					return err
				}
				r.PageToken, page.NextPageToken = page.GetNextPageToken(), ""
				encoded, err := rpc.JSON.Marshal(page)
				if err != nil {
					return err
				}
				writeJSON(out, encoded)
				if err := out.Flush(); err != nil || r.GetPageToken() == "" {
					return err
				}
			}
		},
	}
}
