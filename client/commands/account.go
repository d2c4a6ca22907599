package commands

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/client/login"
	"github.com/chronicle/chronicle/client/remote"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) accountCommands() []*cobra.Command {
	account := &cobra.Command{Use: "account", Short: "See who read your sessions, export your data, or erase it"}
	account.AddCommand(a.readsCommand(), a.exportDataCommand(), a.eraseAccountCommand())
	admin := &cobra.Command{Use: "admin", Short: "Manage users and read the audit log"}
	admin.AddCommand(a.usersCommand(), a.auditCommand(), a.revokeUserCommand(), a.rebindCommand(), a.eraseUserCommand())
	return []*cobra.Command{
		a.loginCommand(), a.logoutCommand(), a.whoamiCommand(), a.shareCommand(), a.unshareCommand(), a.sharesCommand(), a.tokenCommand(), account, admin,
	}
}

// keeper returns the keeper of the credential for the server that is set.
func (a *app) keeper() (login.Keeper, error) {
	settings, err := a.settings()
	if err == nil && settings.Server == "" {
		err = laptop.ErrNoServer
	}
	return login.Keeper{Home: settings.Home, Server: settings.Server, Now: a.now}, err
}

// remote returns a connection to the server, and never to this machine in its place. The setting
// `token` comes before a login.
func (a *app) remote() (grpc.ClientConnInterface, error) {
	keeper, err := a.keeper()
	if err != nil {
		return nil, err
	}
	if a.loaded.Token != "" {
		return a.remoteWith(string(a.loaded.Token))
	}
	return remote.New(keeper.Server, keeper.Token, a.loaded.Timeouts.Request)
}

// remoteWith is like remote, with the given token.
func (a *app) remoteWith(token string) (grpc.ClientConnInterface, error) {
	keeper, err := a.keeper()
	if err != nil {
		return nil, err
	}
	return remote.New(keeper.Server, func(context.Context) (string, error) { return token, nil }, a.loaded.Timeouts.Request)
}

// A server is the services that only a server has.
type server struct {
	chroniclev1.AccountServiceClient
	chroniclev1.SharingServiceClient
}

func serverAt(conn grpc.ClientConnInterface) server {
	return server{chroniclev1.NewAccountServiceClient(conn), chroniclev1.NewSharingServiceClient(conn)}
}

// onServer makes cmd a command that asks the server one thing, and prints the response.
func onServer[R proto.Message](a *app, cmd *cobra.Command, ask func(context.Context, server, []string) (R, error), forPeople func(render.Printer, R)) *cobra.Command {
	a.jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		conn, err := a.remote()
		if err != nil {
			return err
		}
		response, err := ask(cmd.Context(), serverAt(conn), args)
		if err != nil {
			return err
		}
		return a.print(response, func(p render.Printer) { forPeople(p, response) })
	}
	return cmd
}

type page interface {
	proto.Message
	GetNextPageToken() string
}

// allPages joins the pages of a list. It changes the request, whose page token is given.
func allPages[Q any, R page](ctx context.Context, list func(context.Context, Q, ...grpc.CallOption) (R, error), request Q, token *string) (R, error) {
	whole, err := list(ctx, request)
	for last := whole; err == nil && last.GetNextPageToken() != ""; {
		*token = last.GetNextPageToken()
		if last, err = list(ctx, request); err == nil {
			whole.ProtoReflect().Clear(whole.ProtoReflect().Descriptor().Fields().ByName("next_page_token"))
			proto.Merge(whole, last)
		}
	}
	return whole, err
}

// checkScope refuses a scope that this machine alone cannot answer.
func (a *app) checkScope(scope string) error {
	if scope == "personal" {
		return nil
	}
	if a.local {
		return errors.New("--local has only your own sessions, so it does not go with --scope " + scope)
	}
	_, err := a.keeper()
	return err
}
