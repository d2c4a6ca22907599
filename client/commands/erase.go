package commands

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/client/login"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) eraseAccountCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase", Short: "Erase all your data on the server", Args: cobra.NoArgs,
		Long: "Erase your sessions, shares and tokens on the server, and sign out. This machine keeps its own history.",
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	return onServer(a, cmd, func(ctx context.Context, s server, _ []string) (*chroniclev1.EraseAccountResponse, error) {
		me, err := s.GetCaller(ctx, &chroniclev1.GetCallerRequest{})
		if err == nil && !*yes {
			err = a.confirmErasure(me.GetUser())
		}
		if err != nil {
			return nil, err
		}
		erased, err := s.EraseAccount(ctx, &chroniclev1.EraseAccountRequest{User: me.GetUser()})
		if err != nil {
			return nil, err
		}
		// A login that stayed would renew itself, and upload everything again.
		keeper, err := a.keeper()
		if c, _ := keeper.Load(); err == nil && c.User == me.GetUser() {
			err = keeper.Save(ctx, login.Credential{})
		}
		return erased, err
	}, func(p render.Printer, erased *chroniclev1.EraseAccountResponse) {
		p.Printf("Erased your account and its %s. Run `chronicle logout` on your other machines, or they will upload again.", render.Count(erased.GetSessions(), "session"))
		p.Printf(signedOutHint)
	})
}

func (a *app) eraseUserCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase USER", Short: "Erase all of a user's data", Args: cobra.ExactArgs(1),
		Long: "Erase the sessions, shares and tokens of a person or service account.\nTake away their access at your identity provider first, or their machines will upload again.",
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	return onServer(a, cmd, func(ctx context.Context, s server, args []string) (*chroniclev1.EraseUserResponse, error) {
		if !*yes {
			if err := a.confirmErasure(args[0]); err != nil {
				return nil, err
			}
		}
		return s.EraseUser(ctx, &chroniclev1.EraseUserRequest{User: args[0]})
	}, func(p render.Printer, erased *chroniclev1.EraseUserResponse) {
		p.Printf("Erased the account and its %s.", render.Count(erased.GetSessions(), "session"))
	})
}

func (a *app) confirmErasure(user string) error {
	return a.confirm(fmt.Sprintf("Erase everything of %s on %s for good?", render.Line(user), render.Line(a.loaded.Server)))
}
