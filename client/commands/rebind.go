package commands

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) rebindCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rebind USER", Short: "Give an account back to its owner, whose identity has changed", Args: cobra.ExactArgs(1),
		Long: "Tie an account, with all its history, to another subject at the identity provider, and revoke its tokens.\n" +
			"If the address has gone to a different person, erase the account instead.",
		Example: "  chronicle admin rebind alice@example.com --subject 00u8f3kq",
	}
	subject := cmd.Flags().String("subject", "", "the `id` that their refused sign-in showed (default: whoever next signs in with that name)")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	owner := func() string {
		if *subject == "" {
			return "whoever next signs in with that name"
		}
		return fmt.Sprintf("the subject %q", *subject)
	}
	return onServer(a, cmd, func(ctx context.Context, s server, args []string) (*chroniclev1.RebindUserResponse, error) {
		if !*yes {
			if err := a.confirm(fmt.Sprintf("Give all the history of %s to %s?", render.Line(args[0]), owner())); err != nil {
				return nil, err
			}
		}
		return s.RebindUser(ctx, &chroniclev1.RebindUserRequest{User: args[0], Subject: *subject})
	}, func(p render.Printer, rebound *chroniclev1.RebindUserResponse) {
		p.Printf("%s now belongs to %s. Its tokens are revoked, so they must sign in again.", render.Line(rebound.GetUser().GetName()), owner())
	})
}
