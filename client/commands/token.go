package commands

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) tokenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "token", Short: "Create, list and revoke bearer tokens"}
	cmd.AddCommand(a.createTokenCommand(), a.listTokensCommand(), a.revokeTokenCommand())
	return cmd
}

func (a *app) listTokensCommand() *cobra.Command {
	r := &chroniclev1.ListTokensRequest{}
	cmd := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List your tokens", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&r.User, "user", "", "as an administrator, list those of the user with this `name`, such as service:ci")
	return onServer(a, cmd, func(ctx context.Context, s server, _ []string) (*chroniclev1.ListTokensResponse, error) {
		return allPages(ctx, s.ListTokens, r, &r.PageToken)
	}, func(p render.Printer, listed *chroniclev1.ListTokensResponse) {
		if len(listed.GetTokens()) == 0 {
			p.Printf("No tokens.")
			return
		}
		p.BearerTokens(listed.GetTokens())
	})
}

func (a *app) revokeTokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "revoke ID", Short: "Revoke a token, and those made with it", Args: cobra.ExactArgs(1),
		Long: "Revoke a token, by its id. With - for the id, revoke the token on standard input, whoever's it is.",
	}
	return onServer(a, cmd, func(ctx context.Context, s server, args []string) (*chroniclev1.RevokeTokenResponse, error) {
		if strings.HasPrefix(args[0], auth.TokenPrefix) {
			return nil, errors.New("that is a token and not an id; give it on standard input to `chronicle token revoke -`")
		} else if args[0] != "-" {
			return s.RevokeToken(ctx, &chroniclev1.RevokeTokenRequest{Id: strings.ToUpper(args[0])})
		}
		token, err := a.readToken()
		if err != nil {
			return nil, err
		}
		return a.revokeWithItself(ctx, token)
	}, func(p render.Printer, revoked *chroniclev1.RevokeTokenResponse) {
		p.Printf("Revoked token %s of %s. It stops working everywhere within 30 seconds.", render.Line(revoked.GetToken().GetId()), render.Line(revoked.GetToken().GetUser()))
	})
}
