package commands

import (
	"context"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) whoamiCommand() *cobra.Command {
	return onServer(a, &cobra.Command{Use: "whoami", Short: "Show who you are on the server", Args: cobra.NoArgs},
		func(ctx context.Context, s server, _ []string) (*chroniclev1.GetCallerResponse, error) {
			return s.GetCaller(ctx, &chroniclev1.GetCallerRequest{})
		},
		func(p render.Printer, me *chroniclev1.GetCallerResponse) { p.Caller(me, a.loaded.Server) })
}
