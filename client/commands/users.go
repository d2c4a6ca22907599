package commands

import (
	"context"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) usersCommand() *cobra.Command {
	r := &chroniclev1.ListUsersRequest{}
	cmd := &cobra.Command{Use: "users", Short: "List people and service accounts", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&r.Team, "team", "", "only the members of this `team`")
	return onServer(a, cmd, func(ctx context.Context, s server, _ []string) (*chroniclev1.ListUsersResponse, error) {
		return allPages(ctx, s.ListUsers, r, &r.PageToken)
	}, func(p render.Printer, listed *chroniclev1.ListUsersResponse) {
		if len(listed.GetUsers()) == 0 {
			p.Printf("No users.")
			return
		}
		p.Users(listed.GetUsers())
	})
}

func (a *app) revokeUserCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "revoke USER", Short: "Revoke every token that a user has", Args: cobra.ExactArgs(1),
		Long: "Revoke every token issued to a user so far, and keep their data.\nThey can sign in again unless your identity provider stops them.",
	}
	return onServer(a, cmd, func(ctx context.Context, s server, args []string) (*chroniclev1.RevokeUserTokensResponse, error) {
		return s.RevokeUserTokens(ctx, &chroniclev1.RevokeUserTokensRequest{User: args[0]})
	}, func(p render.Printer, revoked *chroniclev1.RevokeUserTokensResponse) {
		p.Printf("Revoked. The tokens stop working everywhere within 30 seconds.")
		if !revoked.GetKnown() {
			p.Printf("%s", p.Paint(render.Yellow, "Nobody of that name has ever called the server; check it with `chronicle admin users`."))
		}
	})
}
