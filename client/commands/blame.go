package commands

import (
	"context"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/chronicle/chronicle/client/git/blame"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) blameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "blame PATH[:LINE[-LINE]]", Short: "Say which session wrote each line of a file", Args: cobra.ExactArgs(1),
		Long: "For each span of lines in a clone, give its commit, and the session and turn that wrote it with what was asked.\n" +
			"It works after the fact, whoever made the commit, and for lines that are not committed yet.",
		Example: "  chronicle blame ledger/round.go\n  chronicle blame ledger/round.go:40-52\n  chronicle blame ledger/round.go:41 --scope team",
	}
	a.queryFlags(cmd)
	scope := choiceFlag(cmd, "scope", "also look in what is shared with your teams, or with everyone", "personal", "team", "org")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.checkScope(scope.value); err != nil {
			return err
		}
		history, err := a.history(cmd.Context())
		if err != nil {
			return err
		}
		found, err := a.blame(cmd.Context(), history, args[0], scope.value)
		if err != nil {
			return err
		}
		return a.print(found, func(p render.Printer) { p.Blame(found) })
	}
	return cmd
}

func (a *app) blame(ctx context.Context, history grpc.ClientConnInterface, place, scope string) (*chroniclev1.Blame, error) {
	return blame.Run(ctx, blame.Query{
		Place: place, Folder: a.folder, Scope: scope, Home: a.opened.Settings.Home,
		Local: a.opened.Local(), History: history, Secrets: a.opened.Tracker().Secrets, Now: a.now(),
	})
}
