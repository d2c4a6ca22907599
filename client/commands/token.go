package commands

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
)

func (a *app) tokenCommand() *cobra.Command {
	caller := auth.Caller{Scopes: auth.AllScopes}
	var lifetime time.Duration
	create := &cobra.Command{
		Use: "create", Short: "Create a bearer token", Args: cobra.NoArgs,
		Long: "Create a bearer token with the server's own secret, CHRONICLE_AUTH_SECRET. No server need be running.",
	}
	create.Flags().StringVar(&caller.User, "user", "", "the `name` of the person whom it stands for")
	create.Flags().DurationVar(&lifetime, "expires", 90*24*time.Hour, "how long it works")
	role := choiceFlag(create, "role", "their role", "member", "lead", "admin")
	create.RunE = func(*cobra.Command, []string) error {
		settings, err := a.settings()
		switch {
		case err != nil:
			return err
		case settings.Auth.Secret == "":
			return errors.New("set CHRONICLE_AUTH_SECRET to the server's secret")
		case strings.TrimSpace(caller.User) == "":
			return errors.New("say whose token it is, with --user")
		}
		caller.Role = chroniclev1.Role(chroniclev1.Role_value["ROLE_"+strings.ToUpper(role.value)])
		token, err := auth.Signer{Secret: string(settings.Auth.Secret), Now: a.now}.Sign(caller, lifetime)
		if err == nil {
			_, err = fmt.Fprintln(a.stdout, token)
		}
		return err
	}
	cmd := &cobra.Command{Use: "token", Short: "Manage bearer tokens"}
	cmd.AddCommand(create)
	return cmd
}
