package commands

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/client/login"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

const signedOutHint = "To use this machine alone, add --local to a command, or take `server` out of the settings."

func (a *app) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use: "logout", Short: "Sign out on this machine", Args: cobra.NoArgs,
		Long: "Forget this machine's login, and revoke it if it came from the browser. What was uploaded stays in your account.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			keeper, err := a.keeper()
			if err != nil {
				return err
			}
			c, _ := keeper.Load() // what cannot be read can still be removed
			if err := keeper.Save(ctx, login.Credential{}); err != nil {
				return err
			}
			if a.loaded.Token != "" {
				a.warn("CHRONICLE_TOKEN, or `token` in the settings, is still set")
			}
			switch p := a.printer(); {
			case c.SignIn != nil:
				_, err := a.revokeWithItself(ctx, c.Bearer())
				if status.Code(err) == codes.Unauthenticated {
					err = nil
				}
				if err := errors.Join(err, c.SignIn.Provider(a.now).Revoke(ctx, c.SignIn.Tokens)); err != nil {
					a.warn("the login is forgotten here, but could not be revoked: %s", laptop.Explain(err))
				}
				p.Printf("Signed out of %s.", render.Line(keeper.Server))
			case c.Token != "":
				p.Printf("Signed out of %s. The token itself works until `chronicle token revoke` ends it.", render.Line(keeper.Server))
			default:
				p.Printf("You were not signed in to %s.", render.Line(keeper.Server))
			}
			a.printer().Printf(signedOutHint)
			return nil
		},
	}
}

// revokeWithItself has a token revoke itself, which needs no other.
func (a *app) revokeWithItself(ctx context.Context, token string) (*chroniclev1.RevokeTokenResponse, error) {
	conn, err := a.remoteWith(token)
	if err != nil {
		return nil, err
	}
	me, err := serverAt(conn).GetCaller(ctx, &chroniclev1.GetCallerRequest{})
	if err != nil {
		return nil, err
	}
	return serverAt(conn).RevokeToken(ctx, &chroniclev1.RevokeTokenRequest{Id: me.GetToken().GetId()})
}
